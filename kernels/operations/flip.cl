// Exchanges the axes if it `transposes`, and then mirrors the source's columns or rows.
kernel void flip(read_only image2d_t src, write_only image2d_t dst, int transposes, int mirrors_x,
                 int mirrors_y) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(dst))) return;
    const int2 q = transposes ? p.yx : p;
    const int2 mirrored = get_image_dim(src) - 1 - q;
    write_imagef(dst, p,
                 read_imagef(src, (int2)(mirrors_x ? mirrored.x : q.x, mirrors_y ? mirrored.y : q.y)));
}
