#include <pixvet/border.h>

enum { X, Y, MAGNITUDE };

#define AT(dx, dy) read_bordered(src, p + (int2)(dx, dy), border, black).xyz

// The weights are those beside the middle, and the middle's.
kernel void signed_slope(read_only image2d_t src, write_only image2d_t dst, int axis, int border,
                         float4 black, float2 weights) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(dst))) return;
    const float3 x =
        weights.x * ((AT(1, -1) - AT(-1, -1)) + (AT(1, 1) - AT(-1, 1))) + weights.y * (AT(1, 0) - AT(-1, 0));
    const float3 y =
        weights.x * ((AT(-1, 1) - AT(-1, -1)) + (AT(1, 1) - AT(1, -1))) + weights.y * (AT(0, 1) - AT(0, -1));
    write_imagef(dst, p, (float4)(axis == X ? x : axis == Y ? y : hypot(x, y), read_imagef(src, p).w));
}
