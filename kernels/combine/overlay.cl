#include <pixvet/alpha.h>

// An image without alpha is ALPHA_STRAIGHT, but only one with it `weighs`.
kernel void overlay(read_only image2d_t under, read_only image2d_t over, write_only image2d_t dst, int x,
                    int y, float opacity, int weighs, int under_kind, int over_kind) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(dst))) return;
    const int2 q = p - (int2)(x, y);
    const float4 v = read_imagef(under, p);
    if (q.x < 0 || q.y < 0 || q.x >= get_image_width(over) || q.y >= get_image_height(over)) {
        write_imagef(dst, p, v);
        return;
    }
    const float4 top = read_imagef(over, q);
    const float cover = over_kind == ALPHA_DATA || opacity == 0 ? opacity : top.w * opacity;
    const float share = over_kind == ALPHA_PREMULTIPLIED ? opacity : cover;
    const float last = under_kind != ALPHA_DATA ? 1 : over_kind == ALPHA_DATA ? top.w : v.w;
    const float4 both = straight(
        (float4)((float3)share, cover) * (float4)(top.xyz, last) + weighed(v, 1 - cover, weighs), weighs);
    write_imagef(dst, p, share == 0 ? v : both);
}
