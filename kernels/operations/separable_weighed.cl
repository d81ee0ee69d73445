#include <pixvet/border.h>

#include <pixvet/weighed_sum.h>

// What is taken from `other`.
enum { NOTHING, ALPHA, OPAQUE_WINDOWS };

// separable.cl for straight alpha, of which it gives the window's mean.
kernel void separable_weighed(read_only image2d_t src, read_only image2d_t other, write_only image2d_t dst,
                              constant float* weights, int count, float2 totals, int vertical,
                              int keeps_alpha, int taken, int border) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(dst))) return;
    const int2 step = vertical ? (int2)(0, 1) : (int2)(1, 0);
    WeighedSum sums = NO_PIXELS;
    for (int i = 0; i < count; ++i)
        add_pixel(&sums, read_bordered(src, p + (i - count / 2) * step, border, 0), weights[i]);
    float4 result = result_of(&sums, totals, keeps_alpha ? read_imagef(src, p).xyz : (float3)0);
    if (sums.is_opaque) result = taken == OPAQUE_WINDOWS ? read_imagef(other, p) : (float4)(sums.sum.xyz, 1);
    if (taken == ALPHA) result.w = read_imagef(other, p).w;
    write_imagef(dst, p, result);
}
