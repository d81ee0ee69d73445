#pragma once

// For filters that only compare. A pack is a word that holds one float, or two integers that are compared
// side by side. A byte lies at the top of its half, where what is below it cannot change which byte wins.
//
// A row of a tile is PLANES rows of COLUMNS packs, in which neighbouring packs hold neighbouring pixels. A
// gray pack has one pixel from each half of the tile.

#include "tuned/gpu_tile.h"

#if SRC_BITS == 32
#define PLANES CHANNELS
#define COLUMNS (LANES / CHANNELS)
#define LEAST least_float
#define GREATEST greatest_float
#else
#define PLANES (CHANNELS == 4 ? 2 : 1)
#define COLUMNS (LANES / 2 / PLANES)
#define LEAST least_halves
#define GREATEST greatest_halves
#endif

// For morphology.
#if IS_GREATEST
#define BEST GREATEST
#else
#define BEST LEAST
#endif

INLINE uint least_float(uint a, uint b) {
    return as_uint(fmin(as_float(a), as_float(b)));
}

INLINE uint greatest_float(uint a, uint b) {
    return as_uint(fmax(as_float(a), as_float(b)));
}

// From a row of the window. `x` counts from RADIUS_X before the tile.
INLINE uint pack(const uint* row, int plane, int x) {
    const int i = MARGIN * PER_WORD + (x - RADIUS_X) * CHANNELS;
#if SRC_BITS == 32 || (SRC_BITS == 16 && CHANNELS == 4)
    // A subscript that is not a constant would take the window out of the registers.
    uint word = 0;
    EACH (each, PLANES)
        if (each == plane) word = row[i / PER_WORD + each];
    return word;
#elif CHANNELS == 4
    return row[i / 4] * (plane == 0 ? 256 : 1);
#else
    const int j = i + COLUMNS;
    const uint which =
        SRC_BITS == 8 ? 0x4400 + i % 4 * 0x11 + j % 4 * 0x1100 : 0x5410 + i % 2 * 0x22 + j % 2 * 0x2200;
    return pick_bytes(row[i / PER_WORD], row[j / PER_WORD], which);
#endif
}

INLINE void unpack_row(uint* words, uint packs[PLANES][COLUMNS]) {
    EACH (i, OWN) {
#if SRC_BITS == 32 || (SRC_BITS == 16 && CHANNELS == 4)
        words[i] = packs[i % PLANES][i / PLANES];
#elif CHANNELS == 4
        words[i] = pick_bytes(packs[0][i], packs[1][i], 0x7351);
#else
        const uint* own = packs[0] + i % (OWN / 2) * PER_WORD;
#if SRC_BITS == 8
        const uint a = pick_bytes(own[0], own[1], 0x7351);
        const uint b = pick_bytes(own[2], own[3], 0x7351);
#else
        const uint a = own[0], b = own[1];
#endif
        words[i] = pick_bytes(a, b, i < OWN / 2 ? 0x5410 : 0x7632);
#endif
    }
}
