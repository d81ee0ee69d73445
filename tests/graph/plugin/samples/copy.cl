kernel void copy(read_only image2d_t src, write_only image2d_t dst) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (all(p < get_image_dim(dst))) write_imagef(dst, p, read_imagef(src, p));
}
