#pragma once

// In the order of Alpha in <pixvet/image.hpp>.
enum { STRAIGHT, PREMULTIPLIED, DATA };

// Pixels are weighed by straight alpha when they are mixed, so that the colour of a transparent one has no
// effect.

// `weight` times the premultiplied pixel.
float4 weighed(float4 v, float weight, int weighs) {
    const float opacity = weight * v.w;
    return (float4)((weighs ? opacity : weight) * v.xyz, opacity);
}

// A sum of those, with straight alpha again. What is all but transparent is black.
float4 straight(float4 sum, int weighs) {
    if (!weighs) return sum;
    return (float4)(sum.xyz * (sum.w > 0x1p-24f ? 1 / sum.w : 0), sum.w);
}
