#include <pixvet/alpha.h>

enum { BOTH, ACROSS, DOWN };

// Column x of the result weighs `columns` of the source's, from first_x[x] on, and weights_x[i * width + x]
// is for the i-th of them. Rows are alike. An axis that `axes` leaves out is copied.
kernel void resample(read_only image2d_t src, write_only image2d_t dst, int axes, global const int* first_x,
                     global const float* weights_x, int columns, global const int* first_y,
                     global const float* weights_y, int rows, int multiplies_alpha, int divides_alpha) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(dst))) return;
    const int2 size = get_image_dim(dst);
    const int2 last = get_image_dim(src) - 1;
    float4 sum = 0;
    for (int j = 0; j < rows; ++j) {
        const int y = axes == ACROSS ? p.y : clamp(as_int(as_uint(first_y[p.y]) + j), 0, last.y);
        float4 line = 0;
        for (int i = 0; i < columns; ++i) {
            const int x = axes == DOWN ? p.x : clamp(as_int(as_uint(first_x[p.x]) + i), 0, last.x);
            line += weighed(read_imagef(src, (int2)(x, y)), axes == DOWN ? 1 : weights_x[i * size.x + p.x],
                            multiplies_alpha);
        }
        sum += (axes == ACROSS ? 1 : weights_y[j * size.y + p.y]) * line;
    }
    write_imagef(dst, p, straight(sum, divides_alpha));
}
