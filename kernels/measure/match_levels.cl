#include <pixvet/levels.h>

kernel void match_levels(read_only image2d_t src, write_only image2d_t dst, float2 scale, int top,
                         int weighs) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(dst))) return;
    const float4 v = read_imagef(src, p);
    write_imagef(dst, p, (float4)(level_of(weighs && v.w <= 0 ? 0 : v.x, scale, top), 0, 0, 1));
}
