// Follows an average with the same weights on both axes, and replaces each of its results whose window is not
// opaque by one that is weighed by alpha. LANES is 16, which is four pixels.
//
// The weights have BATCH - 1 zeros on either side. They are multiples of 2^-24 that add up to 1, so the
// alphas of an opaque window add up to exactly 1.

#define LINE float
#include "tuned/cpu_lines.h"

#define VECTOR JOIN(SRC, 16)
#define ALPHAS(v) (v).s37bf
#define PIXELS(colour, alpha) \
    (float16)(colour.xxx, alpha.x, colour.yyy, alpha.y, colour.zzz, alpha.z, colour.www, alpha.w)

// The colours stay code values, and alpha becomes a fraction.
INLINE float16 premultiplied(VECTOR stored) {
    float16 v = convert_float16(stored);
    ALPHAS(v) = SRC_BITS == 32 ? fmax(ALPHAS(v), 0.0f) : ALPHAS(v) * (1 / SRC_WHITE);
    const float4 one = 1;
    return v * PIXELS(ALPHAS(v), one);
}

INLINE VECTOR straight(float16 sum) {
    const float4 share = ALPHAS(sum) > 0x1p-100f ? 1 / ALPHAS(sum) : 0;
    const float4 white = SRC_WHITE;
    const float16 v = sum * PIXELS(share, white);
#if DST_BITS == 32
    return v;
#else
    return JOIN(convert_, VECTOR)(as_uint16((v < SRC_WHITE ? v : SRC_WHITE) + ROUNDER));
#endif
}

// Whether a row is opaque as far as a chunk needs it.
INLINE bool is_opaque(global const SRC* row, int left, int width, int border) {
    const VECTOR white = (SRC)SRC_WHITE;
    VECTOR other = white;
    FOR_SOURCES (left, x, i) {
        const VECTOR v = vload16(0, row + x);
        other = v == white ? other : v;
    }
    return all(ALPHAS(other) == (SRC)SRC_WHITE);
}

kernel void cpu_weighed(STRIP_PARAMETERS, constant float* weights) {
    Line lines[BATCH] ALIGNED;
    int taps[TAPS];
    int ends[ENDS + 1];
    find_ends(ends, width, border);
    FOR_CHUNKS (left) {
        int last = -1;  // row of results that is known to have a window which is not opaque
        FOR_BATCHES (top) {
            ROLLED_FOR (int k = top == STRIP_TOP ? 0 : TAPS - BATCH; k < TAPS; ++k)
                if (!is_opaque(SRC_ROW(border_index(top + k - RADIUS_X, height, border)), left, width,
                               border))
                    last = top + k;
            if (last < top) continue;

            find_taps(taps, top, STRIP_BOTTOM, height, border);
            FOR_SOURCES (left, x, i) {
                float16 sums[BATCH] = {0};
                ROLLED_FOR (int k = 0; k < TAPS; ++k) {
                    const float16 v = premultiplied(vload16(0, TAP(k) + x));
                    // A weight of 0 would not keep a NaN or an infinity out of a row whose window lacks it.
                    UNROLLED_FOR (int row = 0; row < BATCH; ++row)
                        if (SRC_BITS < 32 || (k >= row && k < row + WINDOW_WIDTH))
                            sums[row] += weights[k + BATCH - 1 - row] * v;
                }
                UNROLLED_FOR (int row = 0; row < BATCH; ++row) vstore16(sums[row], 0, lines[row] + i);
            }
            extend(lines, BATCH, ends, left, width);
            FOR_RESULTS (left, x, i) {
                float16 sums[BATCH] = {0};
                ROLLED_FOR (int k = 0; k < WINDOW_WIDTH; ++k)
                    UNROLLED_FOR (int row = 0; row < BATCH; ++row)
                        sums[row] +=
                            weights[k + BATCH - 1] * vload16(0, lines[row] + i + (k - RADIUS_X) * CHANNELS);
                UNROLLED_FOR (int row = 0; row < BATCH; ++row) {
                    if (top + row >= height) continue;
                    const VECTOR v = straight(sums[row]);
                    global DST* to = DST_ROW(top + row) + x;
                    if (sums[row].s3 != 1) vstore4(v.s0123, 0, to);
                    if (sums[row].s7 != 1 && x + 8 <= LENGTH) vstore4(v.s4567, 1, to);
                    if (sums[row].sb != 1 && x + 12 <= LENGTH) vstore4(v.s89ab, 2, to);
                    if (sums[row].sf != 1 && x + 16 <= LENGTH) vstore4(v.scdef, 3, to);
                }
            }
        }
    }
}
