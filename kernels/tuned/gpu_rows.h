#pragma once

// Rows as 32-bit words, since drivers move a vector of bytes byte by byte.

#include "tuned/channels.h"
#include "tuned/gpu_instructions.h"

#define PER_WORD (32 / SRC_BITS)

// A place `i` beyond an edge stands for slope * i + start. `starts` has those for the left, the right, the
// top and the bottom.
#define IMAGE_PARAMETERS                                                                                   \
    global const uchar *restrict src, int src_pitch, global uchar *restrict dst, int dst_pitch, int width, \
        int height, int slope, int4 starts

typedef struct {
    global const uchar* bytes;
    int pitch, width, height, slope;
    int4 starts;
} Source;

#define SOURCE ((Source){src, src_pitch, width, height, slope, starts})

// The place in the image that stands for `i`, if that is beyond an edge by less than `size`. For any other,
// it is some place in the image.
INLINE uint fold(int i, int size, int slope, int2 starts) {
    return min(as_uint(as_uint(i) < as_uint(size) ? i : slope * i + (i < 0 ? starts.x : starts.y)),
               as_uint(size - 1));
}

INLINE uint column_for(Source from, int x) {
    return fold(x, from.width, from.slope, from.starts.xy);
}

INLINE uint row_for(Source from, int y) {
    return fold(y, from.height, from.slope, from.starts.zw);
}

// The checker does not follow a row's number through an array, hence the min().
INLINE global const uint* words_of(Source from, uint row) {
    return (global const uint*)(from.bytes + (ulong)min(row, as_uint(from.height - 1)) * as_uint(from.pitch));
}

// Whether `count` words from `first` on hold nothing but pixels.
INLINE bool is_inside(Source from, int first, int count) {
    return first >= 0 && first <= (int)(as_uint(from.width * CHANNELS) / PER_WORD) - count;
}

// Any word of a row, as the border has it, is made of the bytes of at most two of the row's own.
typedef struct {
    uint low, high, which;
} Recipe;

INLINE Recipe recipe_for(Source from, int word) {
#if CHANNELS * SRC_BITS >= 32
    const int each = CHANNELS / PER_WORD;
    return (Recipe){column_for(from, word >> each / 2) * each + (word & (each - 1))};
#else
#define COLUMN(i) column_for(from, word* PER_WORD + (i)*PER_WORD / 4)
    const uint4 columns = (uint4)(COLUMN(0), COLUMN(1), COLUMN(2), COLUMN(3));
    const uint4 words = columns / PER_WORD;
    const uint low = min(min(words.x, words.y), min(words.z, words.w));
    const uint high = max(max(words.x, words.y), max(words.z, words.w));
    const uint4 bytes =
        (SRC_BITS == 8 ? columns % 4 : columns % 2 * 2 + (uint4)(0, 1, 0, 1)) + (as_uint4(words != low) & 4);
    return (Recipe){low, high, bytes.x | bytes.y << 4 | bytes.z << 8 | bytes.w << 12};
#endif
}

INLINE uint load_word(global const uint* row, Recipe recipe) {
    if (CHANNELS * SRC_BITS >= 32) return row[recipe.low];
    return pick_bytes(row[recipe.low], row[recipe.high], recipe.which);
}

// A run is 1, 2 or 4 words, which one instruction moves.
INLINE void load_run(uint* to, global const uint* at, int count) {
    const uint4 words = count == 4   ? *(global const uint4*)at
                        : count == 2 ? (*(global const uint2*)at).xyxy
                                     : (uint4)(*at);
    to[0] = words.x;
    if (count > 1) to[1] = words.y;
    if (count > 2) to[2] = words.z;
    if (count > 2) to[3] = words.w;
}

// Run number `run` of a row if there is one, and else some other.
INLINE void load_some_run(uint* to, Source from, global const uint* row, int run, int count) {
    load_run(to, row + min(as_uint(run), as_uint(from.pitch) / (4 * count) - 1) * count, count);
}

// Run number `run` of the row `y`, in runs of four words, as the border has it.
INLINE void load_bordered_run(uint* to, Source from, int run, int y) {
    global const uint* row = words_of(from, row_for(from, y));
    if (is_inside(from, 4 * run, 4))
        load_some_run(to, from, row, run, 4);
    else
        EACH (i, 4) to[i] = load_word(row, recipe_for(from, 4 * run + i));
}

INLINE void store_run(global uchar* at, const uint* words, int count) {
    if (count == 4) *(global uint4*)at = (uint4)(words[0], words[1], words[2], words[3]);
    if (count == 2) *(global uint2*)at = (uint2)(words[0], words[1]);
    if (count == 1) *(global uint*)at = words[0];
}
