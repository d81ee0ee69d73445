#include <pixvet/border.h>

// For windows too large to sort in registers. `low` and `high` are values in the window that enclose the
// median. Each pass halves the gap and drops at least one value, so 8 bits need at most nine.
kernel void median_large(read_only image2d_t src, write_only image2d_t dst, int size, int border,
                         float4 black) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(dst))) return;
    const int radius = size / 2;
    float4 low = INFINITY;
    float4 high = -INFINITY;
    for (int y = -radius; y <= radius; ++y) {
        for (int x = -radius; x <= radius; ++x) {
            const float4 v = read_bordered(src, p + (int2)(x, y), border, black);
            low = fmin(low, v);
            high = fmax(high, v);
        }
    }
    for (int pass = 0; pass < size * size && any(low < high); ++pass) {
        const float4 middle = 0.5f * low + 0.5f * high;
        const float4 pivot = middle >= low && middle < high ? middle : low;
        float4 count = 0;
        float4 below = low;
        float4 above = high;
        for (int y = -radius; y <= radius; ++y) {
            for (int x = -radius; x <= radius; ++x) {
                const float4 v = read_bordered(src, p + (int2)(x, y), border, black);
                count += step(v, pivot);  // Oclgrind miscounts with a comparison
                below = v <= pivot ? fmax(below, v) : below;
                above = v > pivot ? fmin(above, v) : above;
            }
        }
        high = count > size * size / 2 ? below : high;
        low = count > size * size / 2 ? low : above;
    }
    write_imagef(dst, p, low);
}
