#include <pixvet/border.h>

// The least or the greatest of `size` pixels in a row or a column. An even size has the extra one before.
kernel void extreme(read_only image2d_t src, write_only image2d_t dst, int size, int greatest, int vertical,
                    int border, float4 black) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(dst))) return;
    const int2 step = vertical ? (int2)(0, 1) : (int2)(1, 0);
    float4 result = greatest ? -INFINITY : INFINITY;
    for (int i = 0; i < size; ++i) {
        const float4 v = read_bordered(src, p + (i - size / 2) * step, border, black);
        result = greatest ? fmax(result, v) : fmin(result, v);
    }
    write_imagef(dst, p, result);
}
