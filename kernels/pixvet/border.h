#pragma once

// Reading beyond an image's edges. Whatever their arguments, the checker can prove that these stay inside.

/// The values of pixvet::Border, which a pixvet::BorderParam passes as `int border`.
enum { BORDER_REFLECT101, BORDER_REPLICATE, BORDER_REFLECT, BORDER_WRAP, BORDER_CONSTANT };

/// The index that stands for `i` on an axis of `size` pixels.
int border_index(int i, int size, int border) {
    if (as_uint(i) >= as_uint(size) && border != BORDER_REPLICATE) {
        const int period = border == BORDER_WRAP      ? size
                           : border == BORDER_REFLECT ? 2 * size
                                                      : max(2 * size - 2, 1);
        i %= period;
        if (i < 0) i += period;
        if (i >= size) i = period - i - (border == BORDER_REFLECT);
    }
    return clamp(i, 0, size - 1);
}

/// The pixel at `p`, which may be anywhere. `black` is the colour of a BORDER_CONSTANT border.
float4 read_bordered(read_only image2d_t image, int2 p, int border, float4 black) {
    const int2 size = get_image_dim(image);
    if (border == BORDER_CONSTANT && (p.x < 0 || p.y < 0 || p.x >= size.x || p.y >= size.y)) return black;
    return read_imagef(image, (int2)(border_index(p.x, size.x, border), border_index(p.y, size.y, border)));
}
