#include <pixvet/alpha.h>

enum { NORMAL, MULTIPLY, SCREEN, OVERLAY, DARKEN, LIGHTEN };

// Of colours that have been multiplied by `of_a` and `of_b`. The result is multiplied by both.
float3 blended(float3 a, float3 b, float of_a, float of_b, int mode) {
    const float both = of_a * of_b;
    const float3 one = a * of_b;
    const float3 two = b * of_a;
    switch (mode) {
        case MULTIPLY: return a * b;
        case SCREEN: return one + two - a * b;
        case OVERLAY: return a < 0.5f * of_a ? 2 * a * b : both - 2 * (of_a - a) * (of_b - b);
        case DARKEN: return fmin(one, two);
        default: return fmax(one, two);
    }
}

// `rest` is 1 - opacity.
kernel void blend(read_only image2d_t first, read_only image2d_t second, write_only image2d_t dst,
                  float opacity, float rest, int mode, int weighs, int is_premultiplied) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(dst))) return;
    const float4 a = read_imagef(first, p);
    const float4 b = read_imagef(second, p);
    float4 layer = b;
    if (mode != NORMAL) {
        layer.xyz = blended(a.xyz, b.xyz, is_premultiplied ? a.w : 1, is_premultiplied ? b.w : 1, mode);
        // The second's colours meet the first's only as far as those show.
        if (weighs || is_premultiplied) layer.xyz = (weighs ? a.w : 1) * layer.xyz + (1 - a.w) * b.xyz;
    }
    write_imagef(dst, p, straight(weighed(a, rest, weighs) + weighed(layer, opacity, weighs), weighs));
}
