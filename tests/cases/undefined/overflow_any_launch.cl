// No requirement on the launch could keep this hash of a pixel from overflowing.
// case: --std CL1.2 => reports signed-overflow
// case: --std CL1.2 => unproven
constant float palette[3] = {0, 0.5f, 1};
kernel void label(read_only image2d_t src, write_only image2d_t dst) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(dst))) return;
    const uchar4 c = convert_uchar4_sat(read_imagef(src, p) * 255);
    int k = (mul24((int)c.x, 7385609) + c.y * 19349663) % 3;
    if (k < 0) k += 3;
    write_imagef(dst, p, palette[k]);
}
