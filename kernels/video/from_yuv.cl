float chroma_at(read_only image2d_t chroma, int x, int y) {
    return read_imagef(chroma, clamp((int2)(x, y), (int2)0, get_image_dim(chroma) - 1)).x;
}

float2 pair_at(read_only image2d_t chroma, int x, int y) {
    return (float2)(chroma_at(chroma, x, y), chroma_at(chroma, x + 1, y));
}

// A block of ACROSS by DOWN pixels has one U and one V.
kernel void from_yuv(read_only image2d_t luma, read_only image2d_t chroma, write_only image2d_t dst,
                     float4 of_y, float4 of_u, float4 of_v, float4 zeros) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(dst))) return;
    const int row = p.y / DOWN;
    float2 uv;
    if (IS_PLANAR)
        uv = (float2)(chroma_at(chroma, p.x / ACROSS, row),
                      chroma_at(chroma, p.x / ACROSS, row + (get_image_height(dst) - 1) / DOWN + 1));
    else if (ACROSS == 1)
        uv = pair_at(chroma, 2 * p.x, row);
    else  // Either side is read along the row, which p.x / 2 would not be.
        uv = p.x % 2 == 0 ? pair_at(chroma, p.x, row) : pair_at(chroma, p.x - 1, row);
    const float y = read_imagef(luma, p).x - zeros.x, u = uv.x - zeros.y, v = uv.y - zeros.z;
    write_imagef(dst, p, (float4)(y * of_y.xyz + u * of_u.xyz + v * of_v.xyz, 1));
}
