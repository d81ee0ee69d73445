#pragma once

#include <pixvet/alpha.h>
#include <pixvet/border.h>

#define BILINEAR_PARAMETERS int weighs, int border, float4 black

#define TAP(dx, dy, weight) \
    weighed(read_bordered(src, corner + (int2)(dx, dy), border, black), weight, weighs)

// The colour that is `part` of a pixel beyond `corner`. A linear sampler may be off by 1/256 of a pixel,
// which shows at 16 bits.
float4 bilinear(read_only image2d_t src, int2 corner, float2 part, BILINEAR_PARAMETERS) {
    const int2 size = get_image_dim(src);
    const int2 far = corner + 1;
    if (border == BORDER_CONSTANT && (far.x < 0 || far.y < 0 || corner.x >= size.x || corner.y >= size.y))
        return black;
    const float2 rest = 1 - part;
    return straight(TAP(0, 0, rest.x * rest.y) + TAP(1, 0, part.x * rest.y) + TAP(0, 1, rest.x * part.y) +
                        TAP(1, 1, part.x * part.y),
                    weighs);
}

// The colour at a place that may be anywhere, or NaN.
float4 bilinear_at(read_only image2d_t src, float2 place, BILINEAR_PARAMETERS) {
    const float2 near = fmin(fmax(place, -0x1p24f), 0x1p24f);
    return bilinear(src, convert_int2(floor(near)), near - floor(near), weighs, border, black);
}
