#include <pixvet/border.h>

kernel void shift(read_only image2d_t src, write_only image2d_t dst, int2 offset, int border, float4 fill) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(dst))) return;
    write_imagef(dst, p, read_bordered(src, p + offset, border, fill));
}
