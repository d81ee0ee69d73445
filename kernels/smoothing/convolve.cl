#include "common/border.h"
#include "common/weighed_sum.h"

kernel void convolve(read_only image2d_t src, write_only image2d_t dst, global const float* weights,
                     int columns, int rows, float2 totals, float4 offset, int absolute, int weighs,
                     int keeps_alpha, int border, float4 black) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(dst))) return;
    float4 sum = offset;
    WeighedSum sums = NO_PIXELS;
    for (int y = 0; y < rows; ++y) {
        for (int x = 0; x < columns; ++x) {
            const float4 v = read_bordered(src, p + (int2)(x - columns / 2, y - rows / 2), border, black);
            sum += weights[y * columns + x] * v;
            if (weighs) add_pixel(&sums, v, weights[y * columns + x]);
        }
    }
    const float4 own = read_imagef(src, p);
    if (weighs && !sums.is_opaque) sum = offset + result_of(&sums, totals, own.xyz);
    if (absolute) sum = fabs(sum);
    write_imagef(dst, p, (float4)(sum.xyz, keeps_alpha ? own.w : sum.w));
}
