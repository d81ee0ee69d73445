kernel void mask(read_only image2d_t src, write_only image2d_t dst, int weighs) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(dst))) return;
    const float4 v = read_imagef(src, p);
    write_imagef(dst, p, (float4)(v.x > 0 && (!weighs || v.w > 0) ? 1 : 0, 0, 0, 1));
}
