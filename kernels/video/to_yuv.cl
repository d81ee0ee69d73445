// The last of the weights is an offset.
float code_of(float3 v, float4 weights) {
    return v.x * weights.x + v.y * weights.y + v.z * weights.z + weights.w;
}

// A code is at most `top`, and each is `step` in the image.
float4 stored(float code, float top, float step) {
    return (float4)(rint(clamp(code, 0.0f, top)) * step, 0, 0, 1);
}

// U and V are not rounded yet.
kernel void to_yuv(read_only image2d_t src, write_only image2d_t luma, write_only image2d_t u,
                   write_only image2d_t v, float4 for_y, float4 for_u, float4 for_v, float top, float step) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(luma))) return;
    const float3 colour = read_imagef(src, p).xyz;
    write_imagef(luma, p, stored(code_of(colour, for_y), top, step));
    write_imagef(u, p, code_of(colour, for_u));
    write_imagef(v, p, code_of(colour, for_v));
}

float block_mean(read_only image2d_t plane, int2 corner) {
    float sum = 0;
#pragma unroll
    for (int i = 0; i < ACROSS * DOWN; ++i)
        sum += read_imagef(plane,
                           clamp(corner + (int2)(i % ACROSS, i / ACROSS), (int2)0, get_image_dim(plane) - 1))
                   .x;
    return sum * (1.0f / (ACROSS * DOWN));
}

// A block of ACROSS by DOWN pixels has one U and one V.
kernel void subsample(read_only image2d_t u, read_only image2d_t v, write_only image2d_t chroma, float top,
                      float step) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(chroma))) return;
    float code;
    if (IS_PLANAR) {
        const int rows = get_image_height(chroma) / 2;
        code = p.y < rows ? block_mean(u, p * (int2)(ACROSS, DOWN))
                          : block_mean(v, (p - (int2)(0, rows)) * (int2)(ACROSS, DOWN));
    } else {
        const int2 corner = (int2)(ACROSS == 2 ? p.x : p.x / 2, p.y * DOWN);
        code = p.x % 2 == 0 ? block_mean(u, corner) : block_mean(v, corner - (int2)(ACROSS - 1, 0));
    }
    write_imagef(chroma, p, stored(code, top, step));
}
