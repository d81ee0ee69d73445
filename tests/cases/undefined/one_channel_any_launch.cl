// A kernel that sets only x is for one-channel images, unless the launch says otherwise.
// case: --std CL1.2 => clean
// case: --size 64x48 => reports uninitialized-value
kernel void sum(read_only image2d_t src, write_only image2d_t dst) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(dst))) return;
    float4 v;
    v.x = 0;
    for (int i = 0; i < 3; ++i) v.x += read_imagef(src, p).x;
    write_imagef(dst, p, v);
}
