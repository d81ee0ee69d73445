// The filter defines NETWORK, the statements that find the medians of one plane of a tile from the macros
// below. graph/operations/tuned/gpu_network.hpp makes them. It defines ROLLS_PLANES if they are too long to
// repeat for each plane, as the code would no longer fit the instruction cache.

#include "tuned/gpu_packs.h"

#define IN(x, y) pack(window[y], plane, x)
#define OUT(x, y) found[y][x]

// The value that is left once the least and the greatest are known. Comparisons and logic share one pipeline,
// so the forms BY_SUM move work to the one that multiplies. The compiler must not know what `minus_one` is.
#if SRC_BITS == 32
#define MIDDLE(a, b, c, least, greatest) GREATEST(LEAST(a, b), LEAST(GREATEST(a, b), c))
#else
#define MIDDLE(a, b, c, least, greatest) (a ^ b ^ c ^ least ^ greatest)
#define OTHER_BY_SUM(a, b, least) (b + (least * minus_one + a))
#define MIDDLE_BY_SUM(a, b, c, least, greatest) OTHER_BY_SUM(OTHER_BY_SUM(a, b, least), c, greatest)
#endif

kernel void median_tiles(IMAGE_PARAMETERS, int minus_one) {
    LOAD_WINDOW();
    uint result[ROWS][PLANES][COLUMNS] = {{{0}}};
#if ROLLS_PLANES
#pragma unroll 1
    for (int plane = 0; plane < PLANES; ++plane) {
#else
    EACH (plane, PLANES) {
#endif
        uint found[ROWS][COLUMNS];
        NETWORK
        EACH (y, ROWS) {
            EACH (x, COLUMNS) {
                EACH (i, PLANES - 1) result[y][i][x] = result[y][i + 1][x];
                result[y][PLANES - 1][x] = found[y][x];
            }
        }
    }
    EACH (y, ROWS) {
        uint words[OWN];
        unpack_row(words, result[y]);
        STORE_ROW(y, words);
    }
}
