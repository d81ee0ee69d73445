#include <pixvet/border.h>

#define AT(dx, dy) read_bordered(src, p + (int2)(dx, dy), border, 0).x

// The three products of the Sobel slopes, each of which is divided by 4.
kernel void harris_products(read_only image2d_t src, write_only image2d_t xx, write_only image2d_t xy,
                            write_only image2d_t yy, int border) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(xx))) return;
    const float falling = AT(1, 1) - AT(-1, -1);
    const float rising = AT(1, -1) - AT(-1, 1);
    const float gx = 0.25f * (falling + rising) + 0.5f * (AT(1, 0) - AT(-1, 0));
    const float gy = 0.25f * (falling - rising) + 0.5f * (AT(0, 1) - AT(0, -1));
    write_imagef(xx, p, gx * gx);
    write_imagef(xy, p, gx * gy);
    write_imagef(yy, p, gy * gy);
}

kernel void harris(read_only image2d_t src, read_only image2d_t xx, read_only image2d_t xy,
                   read_only image2d_t yy, write_only image2d_t dst, float k, float gain) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(dst))) return;
    const float a = read_imagef(xx, p).x;
    const float b = read_imagef(xy, p).x;
    const float c = read_imagef(yy, p).x;
    write_imagef(dst, p,
                 (float4)(gain * (a * c - b * b - k * (a + c) * (a + c)), 0, 0, read_imagef(src, p).w));
}
