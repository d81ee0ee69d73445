// An average with the same weights on both axes. weights[k] is for the two pixels that are k away, and
// weights[0] is for the pixel's own value taken twice.

#include <pixvet/border.h>

#if FIXED_POINT
#define LINE ushort
#else
#define LINE float
#endif
#include "tuned/cpu_lines.h"

#if FIXED_POINT
// Sums of 16 bits take half the instructions of floats. Values have 7 binary places, weights 17 and sums 8.
// LLVM keeps to 16 bits, and makes WEIGH one instruction, only if every other operand is unknown to it and is
// loaded beside its use. So those are rows of a table, whose place it cannot hoist.
enum { SCALE = RADIUS_X + 1, BIAS, TABLE_ROWS };
typedef const ushort (*Operands)[LANES];
#define FIND_TABLE const Operands operands = table + (zero & 1)
#define WIDEN(value) (ushort)((value)*operands[SCALE][lane])
#define WEIGH(k, pair) (ushort)((uint)(ushort)(pair)*operands[k][lane] >> 16)
#define TO_LINE(sum) ((sum) >> 1)
#define START operands[BIAS][lane]
#define TO_DST(sum) ((sum) >> 8)
#else
typedef constant float* Operands;
#define FIND_TABLE const Operands operands = weights
#define WIDEN(value) (float)(value)
#define WEIGH(k, pair) operands[k] * (pair)
#define TO_LINE(sum) (sum)
#define START -0.0f
#if DST_BITS == 32
#define TO_DST(sum) (sum)
#else
#define TO_DST(sum) as_uint((sum) + ROUNDER)
#endif
#endif

INLINE DST sum_across(const LINE* middle, Operands operands, long lane) {
    LINE sum = START;
    UNROLLED_FOR (int k = 0; k <= RADIUS_X; ++k)
        sum += WEIGH(k, middle[-k * CHANNELS] + middle[k * CHANNELS]);
    return TO_DST(sum);
}

WINDOW cpu_separable(STRIP_PARAMETERS, constant LINE* weights) {
#if FIXED_POINT
    ushort table[TABLE_ROWS + 1][LANES] ALIGNED;
    ROLLED_FOR (int k = 0; k < TABLE_ROWS; ++k) {
        // The bias rounds, and makes up for 2 * (RADIUS_X + 1) products that lose half a unit on average.
        const ushort operand = k < SCALE ? weights[k] : k == SCALE ? 128 : 128 + RADIUS_X + 1;
        FOR_LANES (lane) table[k][lane] = operand;
    }
    volatile int zero = 0;
#endif
    Line lines[BATCH] ALIGNED;
    int taps[TAPS];
    int ends[ENDS + 1];
    find_ends(ends, width, border);
    FOR_BATCHES (top) {
        find_taps(taps, top, STRIP_BOTTOM, height, border);
        FOR_CHUNKS (left) {
            PREFETCH_BATCH(top, left)
            FOR_SOURCES (left, x, i) {
                FIND_TABLE;
                FOR_LANES (lane) {
                    // From the middle outwards, so that only 2 * BATCH values are needed at a time.
                    LINE column[TAPS];
                    LINE sums[BATCH];
                    UNROLLED_FOR (int row = 0; row < BATCH; ++row) {
                        const LINE own = column[RADIUS_X + row] = WIDEN(TAP(RADIUS_X + row)[x + lane]);
                        sums[row] = WEIGH(0, own + own);
                    }
                    UNROLLED_FOR (int k = 1; k <= RADIUS_X; ++k) {
                        const int above = RADIUS_X - k;
                        const int below = RADIUS_X + k;
                        column[above] = WIDEN(TAP(above)[x + lane]);
                        column[below + BATCH - 1] = WIDEN(TAP(below + BATCH - 1)[x + lane]);
                        UNROLLED_FOR (int row = 0; row < BATCH; ++row)
                            sums[row] += WEIGH(k, column[above + row] + column[below + row]);
                    }
                    UNROLLED_FOR (int row = 0; row < BATCH; ++row) lines[row][i + lane] = TO_LINE(sums[row]);
                }
            }
            extend(lines, BATCH, ends, left, width);
            FOR_ROWS (top, row, y) {
                WRITE_RESULTS(left, y, x, i, FIND_TABLE, lane,
                              sum_across(lines[row] + i + lane, operands, lane))
            }
        }
    }
}
