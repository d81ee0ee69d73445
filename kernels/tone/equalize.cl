#include <pixvet/levels.h>

// `shifts` gets what to add to a pixel of each level, as a fraction of white. A work-item has `each` levels.
kernel void equalize_curve(global const int* counts, global float* shifts, int top, int pixels, int weighs,
                           int each) {
    if (weighs) pixels = total_of(counts, top);
    int darkest = 0;  // how many have the lowest level that there is
    // Hidden pixels may lie below it.
    for (int level = 0; weighs && level <= top; ++level)
        if (darkest == 0) darkest = counts[level];
    const int first = get_global_id(0) * each;
    int below = 0;
    for (int level = 0; level < first; ++level) {
        below += counts[level];
        if (darkest == 0) darkest = below;
    }
    for (int level = first; level < first + each; ++level) {
        below += counts[level];
        if (darkest == 0) darkest = below;
        shifts[level] =
            darkest == pixels ? 0 : (float)max(below - darkest, 0) / (pixels - darkest) - (float)level / top;
    }
}

kernel void equalize(read_only image2d_t src, write_only image2d_t dst, global const float* shifts,
                     float4 colours, LEVEL_PARAMETERS) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(dst))) return;
    const float4 v = read_imagef(src, p);
    write_imagef(dst, p, v + shifts[LUMA_LEVEL(src, v)] * colours);
}
