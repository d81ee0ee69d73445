#include "bilinear.h"

// A pixel comes from origin + x * across + y * down, which have 40 binary places. A float would misplace the
// pixels of a large image by a thousandth.
kernel void affine(read_only image2d_t src, write_only image2d_t dst, long2 origin, long2 across, long2 down,
                   BILINEAR_PARAMETERS) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(dst))) return;
    // With 32 binary places. A column's share is rounded apart from a row's, so that each is computed once.
    // The bias spares a CPU a shift with a sign.
    const ulong2 column = (as_ulong2(origin + across * p.x) + (1UL << 63)) >> 8;
    const long2 from = as_long2(column) + ((down * p.y >> 8) - (1L << 55));
    const float2 part = convert_float2(convert_uint2(from)) * 0x1p-32f;
    write_imagef(dst, p, bilinear(src, convert_int2(from >> 32), part, weighs, border, black));
}
