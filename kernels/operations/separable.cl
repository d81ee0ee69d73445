#include <pixvet/border.h>

// A weighted sum along a row or down a column. An even count has its extra pixel before the centre.
kernel void separable(read_only image2d_t src, write_only image2d_t dst, constant float* weights, int count,
                      int vertical, int keeps_alpha, int border, float4 black) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(dst))) return;
    const int2 step = vertical ? (int2)(0, 1) : (int2)(1, 0);
    float4 sum = 0;
    for (int i = 0; i < count; ++i)
        sum += weights[i] * read_bordered(src, p + (i - count / 2) * step, border, black);
    if (keeps_alpha) sum.w = read_imagef(src, p).w;
    write_imagef(dst, p, sum);
}
