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

// For 8 bits. Each place where four tiles meet gets their curves in the bytes of one word, so that a pixel
// looks up once. The work-items are the levels, and those places.
kernel void clahe_corners(global const float* curves, global uint* corners, int tiles, int top) {
    const int level = get_global_id(0);
    const int2 corner = (int2)(get_global_id(1) % (tiles + 1), get_global_id(1) / (tiles + 1));
    const int2 one = clamp(corner - 1, (int2)0, (int2)(tiles - 1));
    const int2 two = clamp(corner, (int2)0, (int2)(tiles - 1));
    corners[get_global_id(1) * (top + 1) + level] = as_uint(convert_uchar4_sat(
        (float4)(CURVE(one.x, one.y), CURVE(two.x, one.y), CURVE(one.x, two.y), CURVE(two.x, two.y))));
}

// `per_pixel` is the reciprocal of a tile's size.
kernel void clahe(read_only image2d_t src, write_only image2d_t dst, global const float* curves,
                  global const uint* corners, int has_corners, int tiles, float2 per_pixel, float4 colours,
                  LEVEL_PARAMETERS) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(dst))) return;
    const float4 v = read_imagef(src, p);
    const int level = LUMA_LEVEL(src, v);
    const float2 place = convert_float2(p) * per_pixel - 0.5f;
    const int2 corner = clamp(convert_int2(place + 1), (int2)0, (int2)tiles);
    const float2 part = place - convert_float2(corner - 1);
    float4 four;
    if (has_corners) {
        const uint word = corners[(corner.y * (tiles + 1) + corner.x) * (top + 1) + level];
        four = convert_float4(as_int4((uint4)word >> (uint4)(0, 8, 16, 24) & 255));
    } else {
        const int2 one = max(corner - 1, 0);
        const int2 two = min(corner, tiles - 1);
        four = (float4)(CURVE(one.x, one.y), CURVE(two.x, one.y), CURVE(one.x, two.y), CURVE(two.x, two.y));
    }
    const float upper = (1 - part.x) * four.x + part.x * four.y;
    const float lower = (1 - part.x) * four.z + part.x * four.w;
    write_imagef(dst, p, v + ((1 - part.y) * upper + part.y * lower - level) * (1.0f / top) * colours);
}
