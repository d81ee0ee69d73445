#include <pixvet/alpha.h>

// Each channel of the result is a weighted sum of the source's, plus an offset. Unless it takes alpha for
// ALPHA_DATA, it first blends the source onto white.
kernel void colour_matrix(read_only image2d_t src, write_only image2d_t dst, float4 from_red,
                          float4 from_green, float4 from_blue, float4 from_alpha, float4 offset, int kind) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(dst))) return;
    float4 v = read_imagef(src, p);
    if (kind != ALPHA_DATA) v.xyz = (kind == ALPHA_STRAIGHT ? v.w : 1) * v.xyz + (1 - v.w);
    write_imagef(dst, p, offset + v.x * from_red + v.y * from_green + v.z * from_blue + v.w * from_alpha);
}
