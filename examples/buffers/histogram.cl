// Counts the pixels of each level of luma, in 256 bins.
kernel void histogram(read_only image2d_t src, global uint* bins) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(src))) return;
    const uint4 v = read_imageui(src, p);
    atomic_inc(&bins[min((77 * v.x + 150 * v.y + 29 * v.z) >> 8, 255u)]);
}
