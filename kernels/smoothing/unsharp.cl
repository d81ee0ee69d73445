kernel void unsharp(read_only image2d_t src, read_only image2d_t soft, write_only image2d_t dst, float amount,
                    float threshold, int keeps_alpha) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(dst))) return;
    const float4 v = read_imagef(src, p);
    const float4 detail = v - read_imagef(soft, p);
    const float4 sharp = v + amount * (detail - clamp(detail, -threshold, threshold));
    write_imagef(dst, p, (float4)(sharp.xyz, keeps_alpha ? v.w : sharp.w));
}
