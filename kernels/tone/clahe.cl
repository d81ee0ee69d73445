#include <pixvet/levels.h>

// A work-item makes one tile's curve, from level to level. Counts above `limit` are shared out evenly, and
// the last few go to levels that are equally far apart. `gain` is top over the tile's pixels.
kernel void clahe_curves(global const int* counts, global float* curves, int top, int limit, float gain) {
    const int first = get_global_id(0) * (top + 1);
    int excess = 0;
    for (int level = 0; level <= top; ++level) excess += max(counts[first + level] - limit, 0);
    const int share = excess / (top + 1);
    int rest = excess % (top + 1);
    const int apart = (top + 1) / max(rest, 1);
    int sum = 0;
    int next = 0;
    for (int level = 0; level <= top; ++level) {
        const int extra = level == next && rest > 0;
        next += extra * apart;
        rest -= extra;
        sum += min(counts[first + level], limit) + share + extra;
        curves[first + level] = fmin(rint(sum * gain), top);
    }
}

#define CURVE(x, y) curves[((y)*tiles + (x)) * (top + 1) + level]

// `per_pixel` is the reciprocal of a tile's size.
kernel void clahe(read_only image2d_t src, write_only image2d_t dst, global const float* curves, int tiles,
                  float2 per_pixel, float4 colours, LEVEL_PARAMETERS) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(dst))) return;
    const float4 v = read_imagef(src, p);
    const int level = luma_level(v, scale, top, weights);
    const float2 place = convert_float2(p) * per_pixel - 0.5f;
    const float2 part = place - floor(place);
    const int2 one = clamp(convert_int2(floor(place)), (int2)0, (int2)(tiles - 1));
    const int2 two = clamp(convert_int2(floor(place)) + 1, (int2)0, (int2)(tiles - 1));
    const float upper = (1 - part.x) * CURVE(one.x, one.y) + part.x * CURVE(two.x, one.y);
    const float lower = (1 - part.x) * CURVE(one.x, two.y) + part.x * CURVE(two.x, two.y);
    write_imagef(dst, p, v + ((1 - part.y) * upper + part.y * lower - level) * (1.0f / top) * colours);
}
