// A block of ACROSS by DOWN pixels has one U and one V.
kernel void from_yuv(read_only image2d_t luma, read_only image2d_t chroma, write_only image2d_t dst,
                     float4 of_y, float4 of_u, float4 of_v, float4 zeros) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(dst))) return;
    const int2 last = get_image_dim(chroma) - 1;
    const int2 at = (int2)(p.x / ACROSS * (IS_PLANAR ? 1 : 2), p.y / DOWN);
    const int2 to_v = IS_PLANAR ? (int2)(0, (get_image_height(dst) - 1) / DOWN + 1) : (int2)(1, 0);
    const float y = read_imagef(luma, p).x - zeros.x;
    const float u = read_imagef(chroma, min(at, last)).x - zeros.y;
    const float v = read_imagef(chroma, min(at + to_v, last)).x - zeros.z;
    write_imagef(dst, p, (float4)(y * of_y.xyz + u * of_u.xyz + v * of_v.xyz, 1));
}
