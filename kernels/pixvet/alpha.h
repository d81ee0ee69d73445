#pragma once

// Pixels are weighed by straight alpha when they are mixed, so that the colour of a transparent one has no
// effect. A mean is straight() of a sum of weighed() pixels. `weighs` is pixvet::alpha_flag() of the image.

/// The values of pixvet::Alpha.
enum { ALPHA_STRAIGHT, ALPHA_PREMULTIPLIED, ALPHA_DATA };

/// `weight` times the pixel, which is premultiplied if it `weighs`.
float4 weighed(float4 v, float weight, int weighs) {
    const float opacity = weight * v.w;
    return (float4)((weighs ? opacity : weight) * v.xyz, opacity);
}

/// A sum of those, with straight alpha again. What is all but transparent is black.
float4 straight(float4 sum, int weighs) {
    if (!weighs) return sum;
    return (float4)(sum.xyz * (sum.w > 0x1p-24f ? 1 / sum.w : 0), sum.w);
}
