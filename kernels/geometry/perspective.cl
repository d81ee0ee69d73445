#include "bilinear.h"

// A pixel comes from origin + x * across + y * down, in homogeneous coordinates.
kernel void perspective(read_only image2d_t src, write_only image2d_t dst, float4 origin, float4 across,
                        float4 down, BILINEAR_PARAMETERS) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(dst))) return;
    const float4 from = origin + across * p.x + down * p.y;
    write_imagef(dst, p, bilinear_at(src, from.xy * (1 / from.z), weighs, border, black));
}
