// The best of nine values that are `step` pixels apart, which come to a multiple of 16 bytes. If each is the
// best of a square whose side is at least `step`, the result is that of a side greater by twice `step`.

#include "tuned/gpu_packs.h"

kernel void morphology_spread(IMAGE_PARAMETERS, int step) {
    const int run = get_global_id(0);
    const int top = get_global_id(1);
    if (run * LANES >= width * CHANNELS || top >= height) return;
    uint high[4], low[4];  // the best of each half of a word, and of the bytes below those
    EACH (tap, 9) {
        uint words[4];
        load_bordered_run(words, SOURCE, run + (tap % 3 - 1) * (step * CHANNELS / LANES),
                          top + (tap / 3 - 1) * step);
        EACH (i, 4) {
            high[i] = tap == 0 ? words[i] : BEST(high[i], words[i]);
            low[i] = tap == 0 ? words[i] * 256 : BEST(low[i], words[i] * 256);
        }
    }
    if (SRC_BITS == 8)
        EACH (i, 4) high[i] = pick_bytes(low[i], high[i], 0x7351);
    store_run((global uchar*)DST_ROW(top) + as_uint(run) * 16UL, high, 4);
}
