// The absolute value of a sum with small whole weights, which ACROSS and DOWN list. With MAGNITUDE, the
// hypotenuse of that sum and of the one with the lists exchanged. A fourth channel is copied.

#if SRC_BITS == 8
#define LINE short
#elif SRC_BITS == 16
#define LINE int
#else
#define LINE float
#endif
#include "tuned/cpu_lines.h"

#define SUMS (MAGNITUDE ? 2 : 1)

// The weights are constants, so only the terms that count are left. -0 is what adds nothing to a float.
#define WEIGHTED_SUM(sum, list, count, term)   \
    LINE sum = (LINE)-0.0f;                    \
    UNROLLED_FOR (int k = 0; k < (count); ++k) \
        if (list[k] != 0) sum += (LINE)(list[k] * (term))

constant short across[] = {ACROSS};
constant short down[] = {DOWN};

#if DST_BITS == 32
INLINE float absolute(float x) {
    return fabs(x);
}

// The scale keeps the squares finite.
INLINE float hypotenuse(float x, float y) {
    const bool is_large = fabs(x) + fabs(y) > 0x1p60f;
    const float scale = is_large ? 0x1p-70f : 1;
    x *= scale;
    y *= scale;
    return sqrt(x * x + y * y) * (is_large ? 0x1p70f : 1);
}
#else
#define WHITE ((1 << DST_BITS) - 1)

INLINE DST absolute(LINE x) {
    return min(max(x, (LINE)-x), (LINE)WHITE);
}

INLINE DST hypotenuse(float x, float y) {
    const float size = sqrt(x * x + y * y);
    return as_uint((size < WHITE ? size : WHITE) + ROUNDER);
}
#endif

INLINE DST slope_at(const Line* lines, long i) {
    const long start = i - RADIUS_X * CHANNELS;
    WEIGHTED_SUM(first, across, WINDOW_WIDTH, lines[0][start + k * CHANNELS]);
#if MAGNITUDE
    WEIGHTED_SUM(second, down, WINDOW_WIDTH, lines[BATCH][start + k * CHANNELS]);
    return hypotenuse(first, second);
#else
    return absolute(first);
#endif
}

INLINE DST with_alpha(DST slope, IMAGE const SRC* row, long x, long lane, int width) {
    if (CHANNELS != 4) return slope;
    const SRC own = row[x + LANES <= LENGTH ? x + lane : min(x + lane, LENGTH - 1L)];
    return lane % 4 == 3 ? own : slope;
}

WINDOW cpu_slope(STRIP_PARAMETERS) {
    Line lines[SUMS * BATCH] ALIGNED;
    int taps[TAPS];
    int ends[ENDS + 1];
    find_ends(ends, width, border);
    FOR_BATCHES (top) {
        find_taps(taps, top, STRIP_BOTTOM, height, border);
        FOR_CHUNKS (left) {
            PREFETCH_BATCH(top, left)
            FOR_SOURCES (left, x, i) {
                FOR_LANES (lane) {
                    LINE column[TAPS];
                    UNROLLED_FOR (int k = 0; k < TAPS; ++k) column[k] = TAP(k)[x + lane];
                    UNROLLED_FOR (int row = 0; row < BATCH; ++row) {
                        WEIGHTED_SUM(first, down, WINDOW_HEIGHT, column[row + k]);
                        lines[row][i + lane] = first;
#if MAGNITUDE
                        WEIGHTED_SUM(second, across, WINDOW_HEIGHT, column[row + k]);
                        lines[BATCH + row][i + lane] = second;
#endif
                    }
                }
            }
            extend(lines, SUMS * BATCH, ends, left, width);
            FOR_ROWS (top, row, y) {
                WRITE_RESULTS(left, y, x, i, , lane,
                              with_alpha(slope_at(lines + row, i + lane), SRC_ROW(y), x, lane, width))
            }
        }
    }
}
