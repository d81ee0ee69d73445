// The greatest value in the window if GREATEST, else the least. BATCH is at most WINDOW_HEIGHT.

#define LINE SRC
#include "tuned/cpu_lines.h"

INLINE SRC extreme(SRC a, SRC b) {
#if GREATEST
    return GREATER(a, b);
#else
    return LESSER(a, b);
#endif
}

// Of the runs of `run` pixels that cover `side` pixels from `first` on. The last may overlap.
#define COVER(name, run, side)                                   \
    INLINE SRC name(const SRC* first) {                          \
        SRC result = first[((side) - (run)) * CHANNELS];         \
        UNROLLED_FOR (int k = 0; k < (side) - (run); k += (run)) \
            result = extreme(result, first[k * CHANNELS]);       \
        return result;                                           \
    }

// Each value of `to` stands for a run of pixels that is four times as long as those of `from`.
#define LENGTHEN(to, from, run)                                               \
    FOR_LINE (left, 3 * (run)*CHANNELS, i) {                                  \
        FOR_LANES (lane) to[i + lane] = JOIN(of_four_, run)(from + i + lane); \
    }

#define RUN (WINDOW_WIDTH > 112 ? 64 : WINDOW_WIDTH > 28 ? 16 : WINDOW_WIDTH > 9 ? 4 : 1)

COVER(of_four_1, 1, 4)
COVER(of_four_4, 4, 16)
COVER(of_four_16, 16, 64)
COVER(of_window, RUN, WINDOW_WIDTH)

WINDOW cpu_morphology(STRIP_PARAMETERS) {
    Line lines[BATCH] ALIGNED;
    Line spare ALIGNED;
    int taps[TAPS];
    int ends[ENDS + 1];
    find_ends(ends, width, border);
    FOR_BATCHES (top) {
        find_taps(taps, top, STRIP_BOTTOM, height, border);
        FOR_CHUNKS (left) {
            PREFETCH_BATCH(top, left)
            // A batch's windows share their middle rows, and have a growing part of those above and below.
            FOR_SOURCES (left, x, i) {
                FOR_LANES (lane) {
                    SRC above[BATCH];
                    SRC value = TAP(BATCH - 1)[x + lane];
                    UNROLLED_FOR (int k = BATCH; k < WINDOW_HEIGHT; ++k)
                        value = extreme(value, TAP(k)[x + lane]);
                    above[BATCH - 1] = value;
                    UNROLLED_FOR (int row = BATCH - 2; row >= 0; --row)
                        above[row] = extreme(above[row + 1], TAP(row)[x + lane]);
                    lines[0][i + lane] = above[0];
                    UNROLLED_FOR (int row = 1; row < BATCH; ++row) {
                        const SRC next = TAP(WINDOW_HEIGHT - 1 + row)[x + lane];
                        value = row == 1 ? next : extreme(value, next);
                        lines[row][i + lane] = extreme(above[row], value);
                    }
                }
            }
            extend(lines, BATCH, ends, left, width);
            FOR_ROWS (top, row, y) {
                SRC* line = lines[row];
#if RUN >= 4
                LENGTHEN(spare, line, 1)
#endif
#if RUN >= 16
                LENGTHEN(line, spare, 4)
#endif
#if RUN >= 64
                LENGTHEN(spare, line, 16)
#endif
#if RUN == 4 || RUN == 64
                line = spare;
#endif
                WRITE_RESULTS(left, y, x, i, , lane, of_window(line + i + lane - RADIUS_X * CHANNELS))
            }
        }
    }
}
