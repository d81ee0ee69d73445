// The least value in a rectangle of SIDE_X by SIDE_Y, each at most 81; or the greatest, if IS_GREATEST.

#include "tuned/gpu_packs.h"

// Leaves the best of each `side` values in the place of the first, for `count` places. Each step triples what
// a value covers.
#define STEP(values, count, side, covered)                                                                \
    if ((side) > (covered))                                                                               \
        EACH (i, (count) + ((side) > 3 * (covered) ? (side)-3 * (covered) : 0))                           \
            values[i] = BEST((side) > 2 * (covered) ? BEST(values[i], values[i + (covered)]) : values[i], \
                             values[i + ((side) > 3 * (covered) ? 2 * (covered) : (side) - (covered))]);
#define SLIDE(values, count, side) \
    STEP(values, count, side, 1)   \
    STEP(values, count, side, 3) STEP(values, count, side, 9) STEP(values, count, side, 27)

kernel void morphology_tiles(IMAGE_PARAMETERS) {
    LOAD_WINDOW();
    uint result[ROWS][PLANES][COLUMNS];
    EACH (plane, PLANES) {
        uint across[TALL][COLUMNS];
        EACH (y, TALL) {
            uint line[COLUMNS + SIDE_X - 1];
            EACH (x, COLUMNS + SIDE_X - 1) line[x] = pack(window[y], plane, x);
            SLIDE(line, COLUMNS, SIDE_X)
            EACH (x, COLUMNS) across[y][x] = line[x];
        }
        EACH (x, COLUMNS) {
            uint line[ROWS + SIDE_Y - 1];
            EACH (y, ROWS + SIDE_Y - 1) line[y] = across[y][x];
            SLIDE(line, ROWS, SIDE_Y)
            EACH (y, ROWS) result[y][plane][x] = line[y];
        }
    }
    EACH (y, ROWS) {
        uint words[OWN];
        unpack_row(words, result[y]);
        STORE_ROW(y, words);
    }
}
