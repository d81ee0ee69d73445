kernel void shift(read_only image2d_t src, write_only image2d_t dst, sampler_t s, int2 by, int width) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (p.x < width) write_imagef(dst, p, read_imagef(src, s, p + by * STEP));
}
