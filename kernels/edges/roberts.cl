#include <pixvet/border.h>

#define AT(x, y) read_bordered(src, p + (int2)(x, y), border, black).xyz

kernel void roberts(read_only image2d_t src, write_only image2d_t dst, int border, float4 black) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(dst))) return;
    const float3 falling = AT(0, 0) - AT(-1, -1);
    const float3 rising = AT(0, -1) - AT(-1, 0);
    write_imagef(dst, p, (float4)(sqrt(falling * falling + rising * rising), read_imagef(src, p).w));
}
