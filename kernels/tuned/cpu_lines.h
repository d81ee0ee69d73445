#pragma once

// What the kernels for CPUs share. A work-item takes `rows` rows of `span` channel values, in tiles of BATCH
// rows by CHUNK values. It combines the source's rows into lines that stay in the cache, extends those beyond
// the image, and then works along them. It touches nothing between rows, unless they are shorter than a
// register.
//
// The macros in capitals come from graph/operations/tuned/cpu_tiling.hpp, but for LINE, the type of a line's
// values, which the kernel defines.

#include <pixvet/border.h>
#include "tuned/channels.h"

#define INLINE static inline __attribute__((always_inline))
#define PRAGMA_(text) _Pragma(#text)
#define PRAGMA(text) PRAGMA_(text)
#define UNROLLED_FOR PRAGMA(unroll) for
#define ROLLED_FOR PRAGMA(clang loop vectorize(disable) unroll(disable)) for

// Each operation in this loop becomes one on whole registers, which OpenCL's own vectors are too short to
// fill with bytes. So it must have no branch, and no loop that is not unrolled.
#if VECTORS
#define FOR_LANES(lane) \
    PRAGMA(clang loop vectorize_width(LANES) interleave_count(1)) for (long lane = 0; lane < LANES; ++lane)
#else
#define FOR_LANES(lane) ROLLED_FOR (long lane = 0; lane < LANES; ++lane)
#endif

// One instruction each. fmin and fmax take several, and ?: would widen bytes to ints.
#if SRC_BITS == 32
#define LESSER(a, b) select(b, a, isless(a, b))
#define GREATER(a, b) select(b, a, isgreater(a, b))
#else
#define LESSER(a, b) min(a, b)
#define GREATER(a, b) max(a, b)
#endif

// A line has a chunk with a margin on either side. From FAR on, it has the other end of a row that wraps.
#define RADIUS_X (WINDOW_WIDTH / 2)
#define MARGIN (RADIUS_X == 0 ? LANES : (RADIUS_X * CHANNELS + LANES - 1) / LANES * LANES)
#define FAR (MARGIN + CHUNK + MARGIN)
#define LINE_LENGTH (FAR + MARGIN + LANES)
#define ALIGNED __attribute__((aligned(64)))
typedef LINE Line[LINE_LENGTH];

#define LENGTH (width * CHANNELS)

// In a fused kernel, the images are rings whose rows are RING_BYTES apart, and the strip is one step.
#ifdef RING_BYTES
#undef SRC_ROW
#undef DST_ROW
#define SRC_ROW(y) ((const SRC*)(src + ((y)&src_mask) * RING_BYTES))
#define DST_ROW(y) ((DST*)(dst + ((y)&dst_mask) * RING_BYTES))
#define IMAGE private
#define SOURCE_PARAMETERS \
private                   \
    const uchar* restrict src, uint src_mask
#define SOURCE_ARGUMENTS src, src_mask
#define WINDOW static __attribute__((noinline, min_vector_width(512))) void
#define STRIP_PARAMETERS                                                                                  \
    SOURCE_PARAMETERS, private uchar *restrict dst, uint dst_mask, int first_row, int end_row, int width, \
        int height, int border
#define STRIP_TOP first_row
#define STRIP_BOTTOM end_row
#define STRIP_LEFT 0
#define STRIP_RIGHT LENGTH
#else
#define IMAGE global
#define SOURCE_PARAMETERS global const uchar *restrict src, int src_pitch
#define SOURCE_ARGUMENTS src, src_pitch
#define WINDOW kernel void
#define STRIP_PARAMETERS                                                                             \
    SOURCE_PARAMETERS, global uchar *restrict dst, int dst_pitch, int width, int height, int border, \
        int span, int rows
#define STRIP_TOP ((int)get_global_id(1) * rows)
#define STRIP_BOTTOM min(STRIP_TOP + (long)rows, (long)height)
#define STRIP_LEFT ((int)get_global_id(0) * span)
#define STRIP_RIGHT (STRIP_LEFT + (long)span)
#endif

#define FOR_BATCHES(top) for (int top = STRIP_TOP; top < height && top < STRIP_BOTTOM; top += BATCH)
#define FOR_CHUNKS(left) for (int left = STRIP_LEFT; left < LENGTH && left < STRIP_RIGHT; left += CHUNK)
#define FOR_ROWS(top, row, y) \
    ROLLED_FOR (int row = 0, y = top; row < BATCH && y < height && y < STRIP_BOTTOM; ++row, ++y)

// The registers of source values that a chunk needs: `x` is the place in a row, and `i` that in a line. The
// last of a row is moved back, so that it ends with the row.
#define LAST_REGISTER max(LENGTH - LANES, 0)
#define FOR_SOURCES(left, x, i)                                                                      \
    ROLLED_FOR (int far = 0; far <= (border == BORDER_WRAP); ++far)                                  \
        ROLLED_FOR (long x_ = far ? far_start(left, width) : max(left - MARGIN, 0),                  \
                    i_ = far ? FAR : max(MARGIN - left, 0), x, i;                                    \
                    x = min(x_, (long)LAST_REGISTER), i = max(i_ - max(x_ - LAST_REGISTER, 0L), 0L), \
                    x_ < LENGTH && i_ < (far ? LINE_LENGTH : FAR);                                   \
                    x_ += LANES, i_ += LANES)

// The registers of a chunk's results, likewise.
#define FOR_RESULTS(left, x, i) \
    ROLLED_FOR (long x = left, i = MARGIN; x < LENGTH && i < MARGIN + CHUNK; x += LANES, i += LANES)

// Stores as much of a register as lies in its row.
INLINE void store_results(IMAGE DST* row, long x, const DST* results, int width) {
    if (x + LANES <= LENGTH) {
        FOR_LANES (lane) row[x + lane] = results[lane];
    } else {
        ROLLED_FOR (long k = 0; k < LANES && x + k < LENGTH; ++k) row[x + k] = results[k];
    }
}

// Stores `result` for each `lane` of those registers, each after the statement `start`. Only a row's last
// goes through memory.
#define WRITE_RESULTS(left, y, x, i, start, lane, result)                                  \
    {                                                                                      \
        long x = left, i = MARGIN;                                                         \
        ROLLED_FOR (; x + LANES <= LENGTH && i < MARGIN + CHUNK; x += LANES, i += LANES) { \
            start;                                                                         \
            FOR_LANES (lane) DST_ROW(y)[x + lane] = (result);                              \
        }                                                                                  \
        if (x < LENGTH && i < MARGIN + CHUNK) {                                            \
            start;                                                                         \
            DST results[LANES] ALIGNED;                                                    \
            FOR_LANES (lane) results[lane] = (result);                                     \
            store_results(DST_ROW(y), x, results, width);                                  \
        }                                                                                  \
    }

// The registers of an extended line, but for those that begin in its last `spare` values.
#define FOR_LINE(left, spare, i) \
    ROLLED_FOR (long i = 0; i < FAR - (spare) && i + (spare) < 2L * MARGIN + LENGTH - left; i += LANES)

// The source rows of a batch. TAP(row + k) is row `k` of the window of the batch's row `row`. The checker
// does not follow values through an array, hence the clamp, which is hoisted out of the loops.
#define TAPS (WINDOW_HEIGHT + BATCH - 1)
#define TAP(k) SRC_ROW(clamp(taps[k], 0, height - 1))

// A batch that `bottom` cuts short repeats its last source row, since a ring has no later one yet.
INLINE void find_taps(int* taps, int top, long bottom, int height, int border) {
    const int last = min(bottom - top, (long)BATCH) + WINDOW_HEIGHT - 2;
    ROLLED_FOR (int k = 0; k < TAPS; ++k)
        taps[k] = border_index(top + min(k, last) - WINDOW_HEIGHT / 2, height, border);
}

// Asks for a chunk of the rows that the next batch is the first to read, and of those that it writes. A core
// does not foresee that many short runs.
#ifdef RING_BYTES
#define PREFETCH_BATCH(top, left)
#else
#define PREFETCH_BATCH(top, left)                                                                         \
    ROLLED_FOR (int row = top + BATCH; VECTORS && row < min(top + 2 * BATCH, height - WINDOW_HEIGHT / 2); \
                ++row)                                                                                    \
        ROLLED_FOR (long x = left; x < min(left + (long)CHUNK, (long)LENGTH); x += 64 / sizeof(SRC)) {    \
            prefetch(SRC_ROW(row + WINDOW_HEIGHT / 2) + x, 1);                                            \
            prefetch(DST_ROW(row) + x, 1);                                                                \
        }
#endif

// Where the values from FAR on come from. Only a row's first chunk can reach past its start.
INLINE int far_start(int left, int width) {
    return left == 0 ? max(LENGTH - MARGIN, 0) / LANES * LANES : 0;
}

// The columns beyond the image: RADIUS_X before it, and then as many after it.
#define ENDS (2 * RADIUS_X)

INLINE int end_column(int end, int width) {
    return end < RADIUS_X ? end - RADIUS_X : width + (end - RADIUS_X);
}

// Finds the column of the image that stands for each of those.
INLINE void find_ends(int* ends, int width, int border) {
    ROLLED_FOR (int end = 0; end < ENDS; ++end)
        ends[end] = border_index(end_column(end, width), width, border);
}

// The values that are moved at once. A chunk may begin or end within a pixel of three.
#if CHANNELS == 4
#define MOVED 4
#define MOVED_TYPE JOIN(LINE, 4)
#else
#define MOVED 1
#define MOVED_TYPE LINE
#endif

// Fills in the columns beyond the image, in the `count` lines of a chunk.
INLINE void extend(Line* lines, int count, const int* ends, int left, int width) {
    ROLLED_FOR (int end = left == 0 ? 0 : RADIUS_X; end < ENDS; ++end) {
        UNROLLED_FOR (int channel = 0; channel < CHANNELS; channel += MOVED) {
            const uint to = (uint)end_column(end, width) * CHANNELS + channel - left + MARGIN;
            if (to > FAR - MOVED) return;
            const uint x = as_uint(ends[end]) * CHANNELS + channel;
            const uint near = x - left + MARGIN;
            const uint from =
                min(near < FAR ? near : FAR + x - far_start(left, width), (uint)(LINE_LENGTH - MOVED));
            for (int k = 0; k < count; ++k)
                ((MOVED_TYPE*)lines[k])[to / MOVED] = ((MOVED_TYPE*)lines[k])[from / MOVED];
        }
    }
}
