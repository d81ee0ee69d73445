// The median of a square. Each column is sorted once, and each two neighbours are merged once, for all the
// windows that have them. The filter defines the networks SORT_COLUMNS, MERGE_PAIR (if it uses pairs) and
// SELECT_MEDIAN. Each is a list of READ, LOW and HIGH, and then an OUT for each result.

#define LINE SRC
#include "tuned/cpu_lines.h"

#define SIDE WINDOW_WIDTH
#define READ(name, k) const SRC name = IN(k);
#define LOW(name, a, b) const SRC name = LESSER(a, b);
#define HIGH(name, a, b) const SRC name = GREATER(a, b);

// From a batch's taps to SIDE lines for each of its rows.
#define IN(k) TAP(k)[x + lane]
#define OUT(k, value) columns[k][i + lane] = value;
INLINE void sort_columns(Line* columns, SOURCE_PARAMETERS, int height, const int* taps, long x, long i) {
    FOR_LANES (lane) {
        SORT_COLUMNS
    }
}
#undef IN
#undef OUT

#ifdef MERGE_PAIR
// From a column and the next one.
#define IN(k) columns[k % SIDE][i + lane + k / SIDE * CHANNELS]
#define OUT(k, value) pairs[k][i + lane] = value;
INLINE void merge_pair(Line* pairs, const Line* columns, long i) {
    FOR_LANES (lane) {
        MERGE_PAIR
    }
}
#undef IN
#undef OUT
#define PAIRED (SIDE * (SIDE - 1))
#else
#define PAIRED 0
#endif

// From a window's pairs, from the left, and then from its other columns.
#define IN(k)                                                                                  \
    (k < PAIRED ? pairs[k % (2 * SIDE)][i + lane + (k / (2 * SIDE) * 2 - RADIUS_X) * CHANNELS] \
                : columns[k % SIDE][i + lane + (k / SIDE - RADIUS_X) * CHANNELS])
#define OUT(k, value) results[lane] = value;
INLINE void select_median(DST* results, const Line* pairs, const Line* columns, long i) {
    FOR_LANES (lane) {
        SELECT_MEDIAN
    }
}

WINDOW cpu_median(STRIP_PARAMETERS) {
    Line columns[BATCH * SIDE] ALIGNED;
    Line pairs[PAIRED > 0 ? 2 * SIDE : 1] ALIGNED;
    int taps[TAPS];
    int ends[ENDS + 1];
    find_ends(ends, width, border);
    FOR_BATCHES (top) {
        find_taps(taps, top, STRIP_BOTTOM, height, border);
        FOR_CHUNKS (left) {
            PREFETCH_BATCH(top, left)
            FOR_SOURCES (left, x, i) sort_columns(columns, SOURCE_ARGUMENTS, height, taps, x, i);
            extend(columns, BATCH * SIDE, ends, left, width);
            FOR_ROWS (top, row, y) {
#ifdef MERGE_PAIR
                FOR_LINE (left, 2 * CHANNELS, i) merge_pair(pairs, columns + row * SIDE, i);
#endif
                FOR_RESULTS (left, x, i) {
                    DST results[LANES] ALIGNED;
                    select_median(results, pairs, columns + row * SIDE, i);
                    store_results(DST_ROW(y), x, results, width);
                }
            }
        }
    }
}
