#include <pixvet/border.h>

#include <pixvet/weighed_sum.h>

#define MATRIX_PARAMETERS \
    global const float *weights, int columns, int rows, float4 offset, int absolute, int border, float4 black
#define AT(x, y) read_bordered(src, p + (int2)(x - columns / 2, y - rows / 2), border, black)

kernel void convolve(read_only image2d_t src, write_only image2d_t dst, MATRIX_PARAMETERS, int keeps_alpha) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(dst))) return;
    float4 sum = offset;
    for (int y = 0; y < rows; ++y)
        for (int x = 0; x < columns; ++x) sum += weights[y * columns + x] * AT(x, y);
    if (absolute) sum = fabs(sum);
    write_imagef(dst, p, (float4)(sum.xyz, keeps_alpha ? read_imagef(src, p).w : sum.w));
}

// For straight alpha. Where the window is opaque, it takes the result of the kernel above.
kernel void convolve_weighed(read_only image2d_t src, read_only image2d_t unweighed, write_only image2d_t dst,
                             MATRIX_PARAMETERS, float2 totals) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(dst))) return;
    WeighedSum sums = NO_PIXELS;
    for (int y = 0; y < rows; ++y)
        for (int x = 0; x < columns; ++x) add_pixel(&sums, AT(x, y), weights[y * columns + x]);
    const float4 own = read_imagef(src, p);
    const float3 sum = offset.xyz + result_of(&sums, totals, own.xyz).xyz;
    const float3 plain = read_imagef(unweighed, p).xyz;
    write_imagef(dst, p, (float4)(sums.is_opaque ? plain : absolute ? fabs(sum) : sum, own.w));
}
