#include <pixvet/border.h>

// The filter defines SIZE.
#define COUNT (SIZE * SIZE)

kernel void median(read_only image2d_t src, write_only image2d_t dst, int border, float4 black) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(dst))) return;
    float4 window[COUNT];
#pragma unroll
    for (int i = 0; i < COUNT; ++i)
        window[i] = read_bordered(src, p + (int2)(i % SIZE, i / SIZE) - SIZE / 2, border, black);

        // A selection sort, as far as the middle.
#pragma unroll
    for (int i = 0; i <= COUNT / 2; ++i) {
#pragma unroll
        for (int j = i + 1; j < COUNT; ++j) {
            const float4 least = fmin(window[i], window[j]);
            window[j] = fmax(window[i], window[j]);
            window[i] = least;
        }
    }
    write_imagef(dst, p, window[COUNT / 2]);
}
