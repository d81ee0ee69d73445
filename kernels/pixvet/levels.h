#pragma once

// The kernel's side of <pixvet/kit/levels.hpp>.
// A level is a code value. For floats, it is one of 65536 steps from black to white.

/// A value's level is `scale.x` times it, plus `scale.y`, rounded down. `top` is the highest.
int level_of(float v, float2 scale, int top) {
    return clamp(convert_int(fmin(fmax(v * scale.x + scale.y, 0.0f), 0x1p30f)), 0, top);
}

/// As OpenCV has it for integers. The weights have 15 binary places.
int luma_of(int3 levels, int3 weights) {
    return (levels.x * weights.x + levels.y * weights.y + levels.z * weights.z + 0x4000) >> 15;
}

/// The sum of a histogram's counts.
int total_of(global const int* counts, int top) {
    int total = 0;
    for (int level = 0; level <= top; ++level) total += counts[level];
    return total;
}

/// pixvet::bind_levels() binds them.
#define LEVEL_PARAMETERS float2 scale, int top, int4 weights

int luma_level(float4 v, LEVEL_PARAMETERS) {
    const int3 levels =
        (int3)(level_of(v.x, scale, top), level_of(v.y, scale, top), level_of(v.z, scale, top));
    return clamp(luma_of(levels, weights.xyz), 0, top);
}

/// The same for a pixel of `image`, with less work if that has one channel.
#define LUMA_LEVEL(image, v)                                               \
    (get_image_channel_order(image) == CLK_R ? level_of((v).x, scale, top) \
                                             : luma_level(v, scale, top, weights))
