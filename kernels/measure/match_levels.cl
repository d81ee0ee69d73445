#include <pixvet/levels.h>

#include "samples.h"

// Finds the bits of the largest finite magnitude that shows. A work-item has a row, whose pixels are `step`
// floats apart.
kernel void largest_float(global const uchar* src, int src_pitch, int2 size, int step, int weighs,
                          global uint* largest) {
    const int y = get_global_id(1);
    if (y >= size.y) return;
    global const float* row = ROW(const float, src, y);
    uint most = 0;
    for (int x = 0; x < size.x; ++x)
        if (isfinite(row[x * step]) && !(weighs && row[x * step + step - 1] <= 0))
            most = max(most, as_uint(fabs(row[x * step])));
    atomic_max(largest, most);
}

// Floats get 65536 steps, between the powers of two on each side of 0 that are beyond the largest.
kernel void match_levels(read_only image2d_t src, write_only image2d_t dst, float2 scale, int top, int weighs,
                         global const uint* largest) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(dst))) return;
    const float4 v = read_imagef(src, p);
    const float shown = weighs && v.w <= 0 ? 0 : v.x;
#if IS_FLOAT
    const float gain = as_float((268 - clamp(*largest >> 23, 14u, 254u)) << 23);
    const float level = fmin(fmax(floor(shown * gain) + 32768, 0), 65535);
#else
    const float level = level_of(shown, scale, top);
#endif
    write_imagef(dst, p, (float4)(level, 0, 0, 1));
}
