#include "bilinear.h"

// The maps' values are multiplied by `scale`, and rounded if they are `whole`.
kernel void remap(read_only image2d_t src, read_only image2d_t xmap, read_only image2d_t ymap,
                  write_only image2d_t dst, float2 scale, int2 whole, BILINEAR_PARAMETERS) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(dst))) return;
    const float2 from = (float2)(read_imagef(xmap, p).x, read_imagef(ymap, p).x) * scale;
    write_imagef(dst, p, bilinear_at(src, whole != 0 ? rint(from) : from, weighs, border, black));
}
