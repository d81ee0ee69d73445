#include <pixvet/border.h>
#include <pixvet/levels.h>

// Counts the levels of luma in each of `tiles` by `tiles` tiles of the size `tile`, which may reach beyond
// the image.
kernel void histogram(read_only image2d_t src, global int* counts, int tiles, int2 tile, int weighs,
                      LEVEL_PARAMETERS) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= tiles * tile)) return;
    const int2 cell = clamp(p / tile, (int2)0, (int2)(tiles - 1));
    const float4 v = read_bordered(src, p, BORDER_REFLECT101, 0);
    if (weighs && v.w <= 0) return;
    const int level = luma_level(v, scale, top, weights);
    atomic_inc(&counts[(cell.y * tiles + cell.x) * (top + 1) + level]);
}
