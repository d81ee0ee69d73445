#include <pixvet/levels.h>

kernel void match_levels(read_only image2d_t src, write_only image2d_t dst, float2 scale, int top) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(dst))) return;
    write_imagef(dst, p, (float4)(level_of(read_imagef(src, p).x, scale, top), 0, 0, 1));
}
