// operations/flip.cl for GPUs, in runs of 16 bytes. Mirroring only changes which rows are read and written,
// so every run stays aligned. `size` is the source's.

#include "tuned/gpu_rows.h"

#define SIDE (128 / SRC_BITS / CHANNELS)

// One word of the square's column `x`.
INLINE uint turned_word(uint square[SIDE][4], int x, int word) {
#if SIDE == 16
    const uint pair = 0x40 + x % 4 * 0x11;
    return pick_bytes(pick_bytes(square[4 * word][x / 4], square[4 * word + 1][x / 4], pair),
                      pick_bytes(square[4 * word + 2][x / 4], square[4 * word + 3][x / 4], pair), 0x5410);
#elif SIDE == 8
    return pick_bytes(square[2 * word][x / 2], square[2 * word + 1][x / 2], 0x5410 + x % 2 * 0x2222);
#else
    const int each = 4 / SIDE;
    return square[word / each][x * each + word % each];
#endif
}

INLINE uint mirrored(uint i, uint size, int mirrors) {
    return min(mirrors ? size - 1 - i : i, size - 1);
}

// A work-item turns a square in its registers.
kernel void transpose_squares(global const uchar* restrict src, int src_pitch, global uchar* restrict dst,
                              int dst_pitch, int2 size, int mirrors_x, int mirrors_y) {
    const uint2 run = (uint2)(get_global_id(0), get_global_id(1));
    if (any(run * SIDE >= as_uint2(size))) return;
    uint square[SIDE][4];
    EACH (y, SIDE)
        load_run(square[y],
                 (global const uint*)SRC_ROW(mirrored(run.y * SIDE + y, size.y, mirrors_y)) + 4 * run.x, 4);
    EACH (x, SIDE) {
        uint words[4];
        EACH (i, 4) words[i] = turned_word(square, x, i);
        if (run.x * SIDE + x < as_uint(size.x))
            store_run((global uchar*)DST_ROW(mirrored(run.x * SIDE + x, size.x, mirrors_x)) + 16 * run.y,
                      words, 4);
    }
}

// A work-item moves one run of each of two rows.
kernel void mirror_rows(global const uchar* restrict src, int src_pitch, global uchar* restrict dst,
                        int dst_pitch, int2 size) {
    const uint2 run = (uint2)(get_global_id(0), get_global_id(1));
    if (any(run * (uint2)(SIDE, 2) >= as_uint2(size))) return;
    uint words[2][4];
    EACH (i, 2)
        load_run(words[i], (global const uint*)SRC_ROW(mirrored(2 * run.y + i, size.y, 1)) + 4 * run.x, 4);
    EACH (i, 2)
        if (2 * run.y + i < as_uint(size.y))
            store_run((global uchar*)DST_ROW(2 * run.y + i) + 16 * run.x, words[i], 4);
}
