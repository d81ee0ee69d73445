#include <pixvet/alpha.h>

// An image without alpha is ALPHA_STRAIGHT, but only one with it `weighs`.
kernel void overlay(read_only image2d_t under, read_only image2d_t over, write_only image2d_t dst, int x,
                    int y, float opacity, int weighs, int under_kind, int over_kind) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(dst))) return;
    const int2 q = p - (int2)(x, y);
    const int2 inside = clamp(q, (int2)0, get_image_dim(over) - 1);
    const float4 top = read_imagef(over, inside);
    const float part = q.x == inside.x && q.y == inside.y ? opacity : 0;
    const float cover = over_kind == ALPHA_DATA || part == 0 ? part : top.w * part;
    const float share = over_kind == ALPHA_PREMULTIPLIED ? part : cover;
    const float4 v = read_imagef(under, p);
    const float last = under_kind != ALPHA_DATA ? 1 : over_kind == ALPHA_DATA ? top.w : v.w;
    const float4 both = straight(
        (float4)((float3)share, cover) * (float4)(top.xyz, last) + weighed(v, 1 - cover, weighs), weighs);
    write_imagef(dst, p, share == 0 ? v : both);
}
