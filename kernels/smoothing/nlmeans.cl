#include <pixvet/border.h>

#define AT(q) read_bordered(src, q, border, black)

// A weight is 2 to the power of `falloff` times the sum of two patches' squared differences. If it `weighs`,
// each difference counts by both alphas, as a share of all that do.
kernel void nlmeans(read_only image2d_t src, write_only image2d_t dst, int patch, int search, float falloff,
                    int weighs, int keeps_alpha, int border, float4 black) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(dst))) return;
    const float4 centre = read_imagef(src, p);
    const float area = (float)patch * patch;
    float4 sum = 0;
    float total = 0;
    for (int y = -search / 2; y <= search / 2; ++y) {
        for (int x = -search / 2; x <= search / 2; ++x) {
            const int2 other = p + (int2)(x, y);
            float3 squares = 0;
            float shown = 0;
            for (int v = -patch / 2; v <= patch / 2; ++v) {
                for (int u = -patch / 2; u <= patch / 2; ++u) {
                    const float4 there = AT(other + (int2)(u, v));
                    const float4 here = AT(p + (int2)(u, v));
                    const float3 gap = there.xyz - here.xyz;
                    const float both = weighs ? fmax(there.w, 0.0f) * fmax(here.w, 0.0f) : 1;
                    squares += both * gap * gap;
                    shown += both;
                }
            }
            float distance = squares.x + squares.y + squares.z;
            if (weighs) distance *= area / fmax(shown, 0x1p-100f);
            const float4 value = AT(other);
            const float weight = exp2(falloff * distance) * (weighs ? fmax(value.w, 0.0f) : 1);
            sum += weight * (value - centre);
            total += weight;
        }
    }
    const float4 mean = centre + sum / (weighs ? fmax(total, 0x1p-100f) : total);
    write_imagef(dst, p, (float4)(mean.xyz, keeps_alpha ? centre.w : mean.w));
}
