#include <pixvet/alpha.h>

// Column x of the result is the sum of `columns` of the source's, and parts_x[i * width + x] is the i-th of
// them. Rows are alike.
kernel void add_parts(read_only image2d_t src, write_only image2d_t dst, global const int* parts_x,
                      int columns, global const int* parts_y, int rows, int divides_alpha) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(dst))) return;
    const int2 size = get_image_dim(dst);
    const int2 last = get_image_dim(src) - 1;
    float4 sum = 0;
    for (int j = 0; j < rows; ++j) {
        const int y = clamp(parts_y[j * size.y + p.y], 0, last.y);
        float4 line = 0;
        for (int i = 0; i < columns; ++i)
            line += read_imagef(src, (int2)(clamp(parts_x[i * size.x + p.x], 0, last.x), y));
        sum += line;
    }
    write_imagef(dst, p, straight(sum, divides_alpha));
}
