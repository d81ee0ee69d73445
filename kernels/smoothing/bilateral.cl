#include <pixvet/border.h>

kernel void bilateral(read_only image2d_t src, write_only image2d_t dst, int radius, float sigma_color,
                      float sigma_space, int weighs, int border, float4 black) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(dst))) return;
    const float by_colour = -0.5f * M_LOG2E_F / (sigma_color * sigma_color);
    const float by_space = -0.5f * M_LOG2E_F / (sigma_space * sigma_space);
    const float4 centre = read_imagef(src, p);
    float4 sum = 0;
    float total = 0;
    for (int y = -radius; y <= radius; ++y) {
        for (int x = -radius; x <= radius; ++x) {
            if (x * x + y * y > radius * radius) continue;
            const float4 v = read_bordered(src, p + (int2)(x, y), border, black);
            const float4 change = v - centre;
            const float distance = fabs(change.x) + fabs(change.y) + fabs(change.z);
            float weight = exp2(by_colour * distance * distance + by_space * (x * x + y * y));
            if (weighs) weight *= fmax(v.w, 0.0f);
            sum += weight * change;
            total += weight;
        }
    }
    const float4 mean = centre + sum / (weighs ? fmax(total, 0x1p-100f) : total);
    write_imagef(dst, p, (float4)(mean.xyz, weighs ? centre.w : mean.w));
}
