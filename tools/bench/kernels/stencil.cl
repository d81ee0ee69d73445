constant sampler_t edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
kernel void stencil(read_only image2d_t src, write_only image2d_t dst) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(dst))) return;
    float sum = 0;
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++)
            sum += read_imagef(src, edge, p + (int2)(x, y)).x * ((3 * y + x + 5) / 45.0f);
    write_imagef(dst, p, sum);
}
