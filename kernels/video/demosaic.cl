#include <pixvet/border.h>

#define AT(dx, dy) read_bordered(src, p + (int2)(dx, dy), BORDER_REFLECT101, 0).x

// `red` is the place of the first red pixel.
kernel void demosaic(read_only image2d_t src, write_only image2d_t dst, int2 red, float gain, float offset) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(dst))) return;
    const float own = AT(0, 0);
    const float near_x = AT(-1, 0) + AT(1, 0), near_y = AT(0, -1) + AT(0, 1);
    const float far_x = AT(-2, 0) + AT(2, 0), far_y = AT(0, -2) + AT(0, 2);
    const float corners = (AT(-1, -1) + AT(1, -1)) + (AT(-1, 1) + AT(1, 1));

    const float green = 0.5f * own + 0.25f * (near_x + near_y) - 0.125f * (far_x + far_y);
    const float opposite = 0.75f * own + 0.25f * corners - 0.1875f * (far_x + far_y);
    const float across = 0.625f * own + 0.5f * near_x + 0.0625f * far_y - 0.125f * (corners + far_x);
    const float down = 0.625f * own + 0.5f * near_y + 0.0625f * far_x - 0.125f * (corners + far_y);

    const bool is_red_column = (p.x & 1) == red.x, is_red_row = (p.y & 1) == red.y;
    const bool is_green = is_red_column != is_red_row;
    const float of_row = is_green ? across : own, of_other_row = is_green ? down : opposite;
    const float3 colour = (float3)(is_red_row ? of_row : of_other_row, is_green ? own : green,
                                   is_red_row ? of_other_row : of_row);
    write_imagef(dst, p, (float4)(colour * gain - offset, 1));
}
