// The mean of a square, at a cost that hardly grows with its side. BATCH is at most WINDOW_HEIGHT. Nothing is
// subtracted, so that a bright pixel leaves no error outside its own window.

#define LINE float
#include "tuned/cpu_lines.h"

#if SRC_BITS == 32
#define SUM float
#define TO_DST(mean) (mean)
#else
#define SUM int
#define TO_DST(mean) as_uint((mean) + ROUNDER)
#endif

// A value of runs[level - 1] is the sum of RUN(level) pixels of a line.
#define RUN(level) (1 << 2 * (level))
#define LEVELS (WINDOW_WIDTH >= 320 ? 4 : WINDOW_WIDTH >= 80 ? 3 : 2)

#define LENGTHEN(to, from, run)                                                     \
    FOR_LINE (left, 3 * (run)*CHANNELS, i) {                                        \
        FOR_LANES (lane) {                                                          \
            const float* first = from + i + lane;                                   \
            to[i + lane] = (first[0] + first[(run)*CHANNELS]) +                     \
                           (first[2 * (run)*CHANNELS] + first[3 * (run)*CHANNELS]); \
        }                                                                           \
    }

// Adds the runs of one level that cover what the longer ones leave of the window.
#define ADD_RUNS(sum, first, level)                                                                   \
    UNROLLED_FOR (int k = (level) == LEVELS ? 0 : WINDOW_WIDTH / RUN((level) + 1) * RUN((level) + 1); \
                  k + RUN(level) <= WINDOW_WIDTH; k += RUN(level))                                    \
    sum += (first)[(k - RADIUS_X) * CHANNELS]

INLINE DST mean_at(const float* line, const Line* runs, long i) {
    float sum = -0.0f;
    ADD_RUNS(sum, line + i, 0);
    UNROLLED_FOR (int level = 1; level <= LEVELS; ++level) ADD_RUNS(sum, runs[level - 1] + i, level);
    return TO_DST(sum * (1.0f / (WINDOW_WIDTH * WINDOW_HEIGHT)));
}

kernel void cpu_box(STRIP_PARAMETERS) {
    Line lines[BATCH] ALIGNED;
    Line runs[LEVELS] ALIGNED;
    int taps[TAPS];
    int ends[ENDS + 1];
    find_ends(ends, width, border);
    FOR_BATCHES (top) {
        find_taps(taps, top, STRIP_BOTTOM, height, border);
        FOR_CHUNKS (left) {
            // A batch's windows share their middle rows, and have a growing part of those above and below.
            FOR_SOURCES (left, x, i) {
                SUM middle[LANES] ALIGNED;
                FOR_LANES (lane) middle[lane] = TAP(BATCH - 1)[x + lane];
                ROLLED_FOR (int k = BATCH; k < WINDOW_HEIGHT; ++k) {
                    FOR_LANES (lane) middle[lane] += TAP(k)[x + lane];
                }
                FOR_LANES (lane) {
                    SUM above[BATCH];
                    above[BATCH - 1] = middle[lane];
                    UNROLLED_FOR (int row = BATCH - 2; row >= 0; --row)
                        above[row] = above[row + 1] + TAP(row)[x + lane];
                    lines[0][i + lane] = above[0];
                    SUM below = 0;
                    UNROLLED_FOR (int row = 1; row < BATCH; ++row) {
                        below += TAP(WINDOW_HEIGHT - 1 + row)[x + lane];
                        lines[row][i + lane] = above[row] + below;
                    }
                }
            }
            extend(lines, BATCH, ends, left, width);
            FOR_ROWS (top, row, y) {
                LENGTHEN(runs[0], lines[row], 1)
                UNROLLED_FOR (int level = 1; level < LEVELS; ++level) {
                    LENGTHEN(runs[level], runs[level - 1], RUN(level))
                }
                WRITE_RESULTS(left, y, x, i, , lane, mean_at(lines[row], runs, i + lane))
            }
        }
    }
}
