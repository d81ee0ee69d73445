#include <pixvet/ragged.h>

typedef struct {
    int shift;
    float4 ink;
} Pen;

kernel void mark(write_only image2d_t marks, RAGGED(int, columns), global const int* rows, int period) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(marks))) return;
    const bool is_marked = p.x % period == ragged_at(columns, 1, 0) || p.y == rows[ROW];
    write_imagef(marks, p, is_marked ? 1.0f : 0.0f);
}

kernel void paint(read_only image2d_t src, read_only image2d_t marks, write_only image2d_t dst, sampler_t edge,
                  Pen pen, int side) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(dst))) return;
    const bool is_marked = read_imagef(marks, edge, p - (int2)(pen.shift, 0)).x > 0.5f;
    write_imagef(dst, p, is_marked == (side == 0) ? pen.ink : read_imagef(src, edge, p));
}
