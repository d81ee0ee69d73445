#include <pixvet/levels.h>

#include "samples.h"

#if IS_ALONE
#define COUNT(place) ++(place)
#else
#define COUNT(place) atomic_inc(&(place))
#endif

// Each of the `bands` has four rows of counts of its `own`, and `columns` work-items.
kernel void count_levels(global const uchar* src, int src_pitch, int width, int height, global uint* own,
                         int bins, int bands, int columns, float2 scale, int top) {
    const int band = get_global_id(1);
    if (band >= bands || get_global_id(0) >= columns) return;
    own += 4 * band * bins;
    for (int y = band; y < height; y += bands) {
        global const SAMPLE* row = ROW(const SAMPLE, src, y);
        for (int x = get_global_id(0); x < width; x += columns) {
#pragma unroll
            for (int c = 0; c < CHANNELS; ++c) {
                const SAMPLE v = row[x * CHANNELS + c];
                const uint level = sizeof(SAMPLE) == 4 ? (uint)level_of(v, scale, top) : (uint)v;
                COUNT(own[c * bins + BELOW(level * bins >> (sizeof(SAMPLE) == 1 ? 8 : 16), bins)]);
            }
        }
    }
}

kernel void add_counts(global const uint* own, int bins, int bands, global const int* lanes,
                       global uint* counts) {
    const int bin = get_global_id(0), c = get_global_id(1);
    if (bin >= bins) return;
    uint sum = 0;
    for (int band = 0; band < bands; ++band) sum += own[(4 * band + (lanes[c] & 3)) * bins + bin];
    counts[c * bins + bin] = sum;
}
