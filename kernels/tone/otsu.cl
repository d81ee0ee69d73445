#include <pixvet/levels.h>

// For one work-item. Finds the first level that sets the means of the two sides furthest apart, weighed by
// their counts.
kernel void otsu_level(global const int* counts, global int* cut, int top, int pixels, int weighs) {
    if (weighs) pixels = total_of(counts, top);
    long total = 0;
    for (int level = 0; level <= top; ++level) total += (long)level * counts[level];
    int dark = 0;
    long sum = 0;
    float most = 0;
    int best = 0;
    for (int level = 0; level <= top; ++level) {
        dark += counts[level];
        sum += (long)level * counts[level];
        const float gap = (float)(total - sum) / max(pixels - dark, 1) - (float)sum / max(dark, 1);
        const float variance = gap * gap * dark * (pixels - dark);
        best = variance > most ? level : best;
        most = fmax(variance, most);
    }
    *cut = best;
}

kernel void otsu(read_only image2d_t src, write_only image2d_t dst, global const int* cut, LEVEL_PARAMETERS) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(dst))) return;
    const float4 v = read_imagef(src, p);
    write_imagef(dst, p, (float4)(LUMA_LEVEL(src, v) > *cut ? 1 : 0, 0, 0, v.w));
}
