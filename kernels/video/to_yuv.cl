// The last of the weights is an offset. They give a code up to `top`, and each code is `step` in the image.
float4 stored(float3 v, float4 weights, float top, float step) {
    const float code = v.x * weights.x + v.y * weights.y + v.z * weights.z + weights.w;
    return (float4)(rint(clamp(code, 0.0f, top)) * step, 0, 0, 1);
}

kernel void to_luma(read_only image2d_t src, write_only image2d_t luma, float4 weights, float top,
                    float step) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(luma))) return;
    write_imagef(luma, p, stored(read_imagef(src, p).xyz, weights, top, step));
}

// A block of ACROSS by DOWN pixels has one U and one V.
kernel void to_chroma(read_only image2d_t src, write_only image2d_t chroma, float4 for_u, float4 for_v,
                      float top, float step) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(chroma))) return;
    const int rows = get_image_height(chroma) / 2;
    const bool is_v = IS_PLANAR ? p.y >= rows : p.x % 2 == 1;
    const int2 block = IS_PLANAR ? (int2)(p.x, is_v ? p.y - rows : p.y) : (int2)(p.x / 2, p.y);
    float3 sum = 0;
#pragma unroll
    for (int i = 0; i < ACROSS * DOWN; ++i)
        sum += read_imagef(src, clamp(block * (int2)(ACROSS, DOWN) + (int2)(i % ACROSS, i / ACROSS), (int2)0,
                                      get_image_dim(src) - 1))
                   .xyz;
    write_imagef(chroma, p, stored(sum * (1.0f / (ACROSS * DOWN)), is_v ? for_v : for_u, top, step));
}
