#include <pixvet/border.h>

enum { SQUARE, CROSS, ELLIPSE };

// The least or the greatest value in a cross or a disc, as cv::getStructuringElement draws them.
kernel void shaped_extreme(read_only image2d_t src, write_only image2d_t dst, int size, int shape,
                           int greatest, int border, float4 black) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(dst))) return;
    const int radius = size / 2;
    float4 result = greatest ? -INFINITY : INFINITY;
    for (int y = -radius; y < size - radius; ++y) {
        for (int x = -radius; x < size - radius; ++x) {
            // A disc's row reaches to the rounded root of radius^2 - y^2.
            if (x != 0 && (shape == CROSS ? y != 0 : x * x - max(x, -x) >= radius * radius - y * y)) continue;
            const float4 v = read_bordered(src, p + (int2)(x, y), border, black);
            result = greatest ? fmax(result, v) : fmin(result, v);
        }
    }
    write_imagef(dst, p, result);
}
