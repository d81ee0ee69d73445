#include <pixvet/alpha.h>

enum { MULTIPLY, DIVIDE };

kernel void premultiply(read_only image2d_t src, write_only image2d_t dst, int mode, int has_alpha) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(dst))) return;
    const float4 v = read_imagef(src, p);
    write_imagef(dst, p, mode == MULTIPLY ? weighed(v, 1, has_alpha) : straight(v, has_alpha));
}
