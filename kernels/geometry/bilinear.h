#pragma once

#include <pixvet/alpha.h>
#include <pixvet/border.h>

#define BILINEAR_PARAMETERS int weighs, int border, float4 black

#define TAP(dx, dy) read_bordered(src, corner + (int2)(dx, dy), border, black)

// The colour that is `part` of a pixel beyond `corner`. A linear sampler may be off by 1/256 of a pixel,
// which shows at 16 bits.
float4 bilinear(read_only image2d_t src, int2 corner, float2 part, BILINEAR_PARAMETERS) {
    const int2 size = get_image_dim(src);
    const int2 far = corner + 1;
    if (border == BORDER_CONSTANT && (far.x < 0 || far.y < 0 || corner.x >= size.x || corner.y >= size.y))
        return black;
    const float2 rest = 1 - part;
    const float4 weights = (float4)(rest.x * rest.y, part.x * rest.y, rest.x * part.y, part.x * part.y);
    const float4 a = TAP(0, 0), b = TAP(1, 0), c = TAP(0, 1), d = TAP(1, 1);
    const float4 alphas = (float4)(a.w, b.w, c.w, d.w);
    const float4 shares = weighs ? weights * alphas : weights;
    const float3 colour = shares.x * a.xyz + shares.y * b.xyz + shares.z * c.xyz + shares.w * d.xyz;
    return straight((float4)(colour, weights.x * a.w + weights.y * b.w + weights.z * c.w + weights.w * d.w),
                    weighs);
}

// The colour at a place that may be anywhere, or NaN.
float4 bilinear_at(read_only image2d_t src, float2 place, BILINEAR_PARAMETERS) {
    const float2 near = fmin(fmax(place, -0x1p24f), 0x1p24f);
    return bilinear(src, convert_int2(floor(near)), near - floor(near), weighs, border, black);
}
