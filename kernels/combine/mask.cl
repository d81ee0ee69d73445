enum { ALPHA, BLACK };

kernel void apply_mask(read_only image2d_t src, read_only image2d_t mask, write_only image2d_t dst, int mode,
                       int scales_colours) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(dst))) return;
    const float4 v = read_imagef(src, p);
    const float share = read_imagef(mask, p).x;
    write_imagef(dst, p, (float4)(scales_colours ? v.xyz * share : v.xyz, mode == ALPHA ? v.w * share : v.w));
}
