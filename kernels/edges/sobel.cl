#include <pixvet/border.h>

enum { ALONG_X, ALONG_Y, MAGNITUDE };

#define AT(x, y) read_bordered(src, p + (int2)(x, y), border, black).xyz

// Differences along one axis, weighed by `side`, `middle` and `side` along the other.
kernel void sobel(read_only image2d_t src, write_only image2d_t dst, int axis, float side, float middle,
                  int border, float4 black) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(dst))) return;
    const float3 falling = AT(1, 1) - AT(-1, -1);
    const float3 rising = AT(1, -1) - AT(-1, 1);
    const float3 gx = side * (falling + rising) + middle * (AT(1, 0) - AT(-1, 0));
    const float3 gy = side * (falling - rising) + middle * (AT(0, 1) - AT(0, -1));
    const float3 edge = axis == ALONG_X ? fabs(gx) : axis == ALONG_Y ? fabs(gy) : hypot(gx, gy);
    write_imagef(dst, p, (float4)(edge, read_imagef(src, p).w));
}
