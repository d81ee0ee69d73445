// operations/resample.cl for CPUs. A work-item makes BATCH rows, `span` columns at a time. It weighs the
// source's rows into a line, and transposes that so that one vector has a pixel of each row. A tap across is
// then one product, whatever its place.
//
// Each of `columns` and `rows` is a result's first place in the source, and its count of taps. Its weights
// are `strides` from those of the one before. Each of `chunks` is the first vector of a source row that a
// span needs, and their count. The tables of the columns have BATCH more than are needed.
// Bounds inference reads the tables, which `restrict` allows.

#include "tuned/channels.h"

#define INLINE static inline __attribute__((always_inline))
#define EACH(i, count) _Pragma("unroll") for (int i = 0; i < (count); ++i)
#define ROLLED_FOR _Pragma("clang loop vectorize(disable) unroll(disable)") for

#define BATCH (CHANNELS == 1 ? 16 : 4)  // also the pixels in a vector
#define STEP (BATCH * CHANNELS)         // the values that those have in a row
#define VECTOR JOIN(SRC, 16)
#define DST_VECTOR JOIN(DST, 16)
#define SUMS 4  // that are made side by side

// TAPS_X is the count of each column's taps, if that is 2 and some may have no weight. Else it is 0.
#if TAPS_X > 0
#define FOR_COLUMNS(i) EACH (i, BATCH)
#else
#define FOR_COLUMNS(i) ROLLED_FOR (int i = 0; i < BATCH; ++i)
#endif

// A row may begin anywhere.
#define LOOSE(type) __attribute__((may_alias, aligned(sizeof(type))))
typedef VECTOR LOOSE(SRC) SourceVector;
typedef DST_VECTOR LOOSE(DST) Sixteen;
typedef JOIN(DST, 8) LOOSE(DST) Eight;
typedef JOIN(DST, 4) LOOSE(DST) Four;

#if CHANNELS == 1
#define EVEN even
#define ODD odd
#else
#define EVEN s012389ab
#define ODD s4567cdef
#endif

INLINE void transpose(float16* square) {
    EACH (round, CHANNELS == 1 ? 4 : 2) {
        float16 before[BATCH];
        EACH (i, BATCH) before[i] = square[i];
        EACH (i, BATCH / 2) {
            square[i] = (float16)(before[2 * i].EVEN, before[2 * i + 1].EVEN);
            square[BATCH / 2 + i] = (float16)(before[2 * i].ODD, before[2 * i + 1].ODD);
        }
    }
}

// Multiplies each pixel's colours by the last of its `factors`.
INLINE float16 scale_colours(float16 v, float16 factors) {
    return v * (float16)(factors.s333, 1, factors.s777, 1, factors.sbbb, 1, factors.sfff, 1);
}

INLINE float16 load(VECTOR stored) {
    const float16 v = convert_float16(stored);
    return MIXES_ALPHA ? scale_colours(v, v) : v;
}

// For a vector that reaches past the row's `length` values.
INLINE VECTOR load_last(global const SRC* row, uint first, uint length) {
    SRC values[16];
    ROLLED_FOR (uint i = 0; i < 16; ++i) values[i] = row[min(first + i, length - 1)];
    return *(SourceVector*)values;
}

INLINE void store_whole(DST_VECTOR v, global DST* place) {
    if (CHANNELS == 3) {
        *(global Eight*)place = v.lo;
        *(global Four*)(place + 8) = v.s89ab;
    } else {
        *(global Sixteen*)place = v;
    }
}

// Stores what lies within the row's `length` values.
INLINE void store_part(DST_VECTOR v, global DST* row, long first, long length) {
    DST values[16];
    *(Sixteen*)values = v;
    ROLLED_FOR (int i = 0; i < STEP && first + i < length; ++i) row[first + i] = values[i];
}

// PARTIAL sums are floats, in which white is 1 and colours stay premultiplied.
INLINE DST_VECTOR to_store(float16 v) {
    if (MIXES_ALPHA)
        v = scale_colours(v, PARTIAL ? (float16)(1 / SRC_WHITE) : v > SRC_WHITE * 0x1p-24f ? 1 / v : 0);
    if (CHANNELS == 3) v = v.s01245689acdeeeee;
#if DST_BITS == 32
    return PARTIAL ? v * (1 / SRC_WHITE) : v;
#else
    v = v > 0 ? v : 0;
    return JOIN(convert_, VECTOR)(as_uint16((v < SRC_WHITE ? v : SRC_WHITE) + ROUNDER));
#endif
}

kernel void cpu_resample(global const uchar* restrict src, int src_pitch, global uchar* restrict dst,
                         int dst_pitch, int src_width, int src_height, int width, int height, int span,
                         global const int2* restrict chunks, global const int2* restrict columns,
                         global const float* restrict weights_x, global const int2* restrict rows,
                         global const float* restrict weights_y, int2 strides) {
    float16 line[LINE];
    const int top = get_global_id(0) * BATCH;
    const uint length = as_uint(src_width) * CHANNELS;
    ROLLED_FOR (int left = 0; left < width; left += span) {
        const int2 chunk = chunks[left / span];
        const ulong ahead = as_uint(chunk.y) * STEP;  // the next span's sources
        ROLLED_FOR (int row = 0; row < BATCH; ++row) {
            const int y = min(top + row, height - 1);
            ROLLED_FOR (int at = 0; at < LINE / BATCH && at < chunk.y; at += SUMS) {
                float16 sums[SUMS] = {0};
                const uint first = (as_uint(chunk.x) + at) * STEP;
                const bool is_inside = first + (SUMS - 1L) * STEP + 16 <= length;
#define FOR_TAPS ROLLED_FOR (int tap = 0; tap < min(rows[y].y, strides.y); ++tap)
#define SOURCE SRC_ROW(min(as_uint(rows[y].x) + tap, as_uint(src_height - 1)))
#define WEIGHT weights_y[y * strides.y + tap]
                if (is_inside) {
                    FOR_TAPS {
                        EACH (i, SUMS)
                            sums[i] +=
                                WEIGHT * load(*(global const SourceVector*)(SOURCE + first + i * STEP));
                        EACH (i, sizeof(SRC)) prefetch(SOURCE + first + i * 64 / sizeof(SRC) + ahead, 1);
                    }
                } else {
                    EACH (i, SUMS) {
                        const uint from = first + i * STEP;
                        if (from + 16L <= length) {
                            FOR_TAPS sums[i] += WEIGHT * load(*(global const SourceVector*)(SOURCE + from));
                        } else if (from < length) {
                            FOR_TAPS sums[i] += WEIGHT * load(load_last(SOURCE, from, length));
                        }
                    }
                }
                EACH (i, SUMS)
                    line[((at + i) * BATCH + row) & (LINE - 1)] =
                        CHANNELS == 3 ? sums[i].s0122345567889abb : sums[i];
            }
        }
        ROLLED_FOR (int at = 0; at < LINE / BATCH && at < chunk.y; ++at) transpose(line + at * BATCH);

        ROLLED_FOR (int corner = left; corner < width && corner - left < span; corner += BATCH) {
            float16 square[BATCH];
            FOR_COLUMNS(i) {
                const long x = (long)corner + i;
                const uint first = columns[x].x - as_uint(chunk.x) * BATCH;
                global const float* weights = weights_x + x * (TAPS_X > 0 ? TAPS_X : strides.x);
                float16 sum = 0;
#if TAPS_X > 0
                const float16* pixels = line + min(first, (uint)(LINE - TAPS_X));
                EACH (tap, TAPS_X) sum += weights[tap] * pixels[tap];
#else
                ROLLED_FOR (int tap = 0; tap < min(columns[x].y, strides.x); ++tap)
                    sum += weights[tap] * line[(first + tap) & (LINE - 1)];
#endif
                square[i] = sum;
            }
            transpose(square);
            if (top + BATCH <= height && corner + BATCH <= width) {
                EACH (row, BATCH)
                    store_whole(to_store(square[row]), DST_ROW(top + row) + (long)corner * CHANNELS);
                continue;
            }
            float16 rest[BATCH];
            EACH (row, BATCH) rest[row] = square[row];
            ROLLED_FOR (int row = 0; row < BATCH && top + row < height; ++row)
                store_part(to_store(rest[row]), DST_ROW(top + row), (long)corner * CHANNELS,
                           (long)width * CHANNELS);
        }
    }
}
