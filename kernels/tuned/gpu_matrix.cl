// An average of bytes as two products of matrices, which tensor cores make almost free. A warp of 32
// work-items walks down a strip of `rows` rows, 16 at a time. The strip is two blocks wide, and a block is 16
// pixels of four channels or 32 of one. The radius is at most 16.
//
// A banded matrix times a fragment of 16 pixels by 8 rows gives sums across, and the way in which those are
// spread over the warp is the one that the product with the weights down needs, so nothing is exchanged. The
// matrices, whose order of pixels suits wide loads and stores, are made in
// graph/operations/tuned/gpu_matrix.cpp.

#include "tuned/gpu_rows.h"

#define BLOCKS 2

// A tile is the 16 sums across of one product. A run is what a work-item loads at once.
#if CHANNELS == 4
#define TILES 4  // in a block
#define RUN 4
#define RUNS (BLOCKS + 2)
#define TERMS 3    // the fragments that reach a tile
#define BANDS 3    // the different matrices across
#define BEFORE 16  // words
#define STORED 2   // words of a row that a work-item has in a block
#else
#define TILES 2
#define RUN 2
#define RUNS (BLOCKS + 1)
#define TERMS 4
#define BANDS 8
#define BEFORE 4
#define STORED 1
#endif
#define BLOCK_WORDS (8 * STORED)
#define DEPTH (1 + (RADIUS_Y + 7) / 8)  // the steps of 16 rows that reach a result

// The words of two rows, 8 apart. A work-item's runs are 4 apart; those that are not inside are arbitrary.
INLINE void load_step(uint words[2][RUNS][RUN], Source from, int run, int y) {
    EACH (h, 2) {
        global const uint* row = words_of(from, row_for(from, y + 8 * h));
        EACH (r, RUNS) load_some_run(words[h][r], from, row, run + 4 * r, RUN);
    }
}

// Gives those runs the border's words, if they have any weight. It is apart from the load, as it has to wait.
INLINE void mend_step(uint words[2][RUNS][RUN], Source from, int run, int y) {
    if (is_inside(from, run * RUN, (4 * RUNS - 3) * RUN)) return;
    EACH (r, RUNS) {
        const int first = (run + 4 * r) * RUN;
        const int x = first * PER_WORD / CHANNELS;
        if (is_inside(from, first, RUN) || x + RUN * PER_WORD / CHANNELS <= -RADIUS_X ||
            x >= from.width + RADIUS_X)
            continue;
        EACH (h, 2)
            EACH (i, RUN)
                words[h][r][i] =
                    load_word(words_of(from, row_for(from, y + 8 * h)), recipe_for(from, first + i));
    }
}

// A byte with zeros above it is a subnormal 16-bit float.
INLINE uint2 fragment(uint words[RUNS][RUN], int tile, int term) {
#if CHANNELS == 4
    const uint* pixels = words[tile / 4 + term];
    const uint which = tile % 4 < 2 ? 0x5410 : 0x7632;
    const uint2 two =
        (uint2)(pick_bytes(pixels[0], pixels[1], which), pick_bytes(pixels[2], pixels[3], which));
    return tile % 2 == 0 ? two & 0x00FF00FF
                         : (uint2)(pick_bytes(two.x, 0, 0x4341), pick_bytes(two.y, 0, 0x4341));
#else
    const uint four = words[tile / 2 + term / 2][term % 2];
    return (uint2)(pick_bytes(four, 0, 0x4140), pick_bytes(four, 0, 0x4342));
#endif
}

// From values that are 1024 too great, so that a 16-bit float has no binary places.
INLINE uint word_of(float a, float b, float c, float d) {
    return pick_bytes(to_halves(a, b), to_halves(c, d), 0x6420);
}

// For 16 rows, as `a` of the product down.
INLINE uint4 sums_across(uint words[2][RUNS][RUN], int tile, const uint4* band, float4 bias,
                         global uint* shared) {
    uint2 halves[2];
    EACH (h, 2) {
        float4 sum = bias;
        EACH (term, TERMS)
            sum = add_product(sum, band[tile % (BANDS / TERMS) * TERMS + term],
                              fragment(words[h], tile, term), shared);
        halves[h] = (uint2)(to_halves(sum.x, sum.y), to_halves(sum.z, sum.w));
    }
    return (uint4)(halves[0], halves[1]);
}

// A work-item's share of 8 rows of a block: run number `run` of the row `y` and of the next.
INLINE void store_sums(global uchar* dst, int dst_pitch, int height, uint run, uint y,
                       const float4 sums[TILES]) {
#if CHANNELS == 4
#define PIXEL(e) word_of(sums[0].e, sums[1].e, sums[2].e, sums[3].e)
    const uint words[2][STORED] = {{PIXEL(x), PIXEL(z)}, {PIXEL(y), PIXEL(w)}};
#else
    const uint words[2][STORED] = {{word_of(sums[0].x, sums[0].z, sums[1].x, sums[1].z)},
                                   {word_of(sums[0].y, sums[0].w, sums[1].y, sums[1].w)}};
#endif
    EACH (i, 2)
        if (y + i < as_uint(height) && run < as_uint(dst_pitch) / (4 * STORED))
            store_run((global uchar*)DST_ROW(y + i) + run * (4 * STORED), words[i], STORED);
}

#if NVIDIA
#define EXCHANGE_PARAMETER
#define EXCHANGE 0
#else
#define EXCHANGE_PARAMETER , global uint* exchange
#define EXCHANGE (exchange + (get_group_id(1) * get_num_groups(0) + get_group_id(0)) * (6 * 32))
#endif

// The biases come from memory, since the compiler would copy one number to four registers for each product.
kernel __attribute__((reqd_work_group_size(32, 1, 1))) void separable_matrices(
    IMAGE_PARAMETERS, int rows, global const uint4* restrict bands, global const uint2* restrict stairs,
    global const float4* restrict biases EXCHANGE_PARAMETER) {
    global uint* shared = EXCHANGE;
    const Source from = SOURCE;
    const int lane = get_local_id(0);
    const int g = lane / 4, t = lane % 4;
    const int left = get_group_id(0) * (BLOCKS * BLOCK_WORDS);
    const int run = (left - BEFORE) / RUN + t;
    const int top = get_group_id(1) * rows;
    const int bottom = min(top + rows, height);

    uint words[2][RUNS][RUN];
    load_step(words, from, run, top - RADIUS_Y + g);
    uint4 band[BANDS];
    EACH (i, BANDS) band[i] = bands[32 * i + lane];
    uint2 stair[2][DEPTH];
    EACH (i, 2 * DEPTH) stair[i / DEPTH][i % DEPTH] = stairs[32 * i + lane];
    const float4 bias_across = biases[2 * lane], bias_down = biases[2 * lane + 1];
    uint4 across[DEPTH][BLOCKS * TILES] = {{0}};
    uint touched = 0, all_touched = 0;

#pragma unroll 1
    for (int y = top - 16 * (DEPTH - 1); y < bottom; y += 16) {
        const int loaded = y + 16 * (DEPTH - 1) - RADIUS_Y;
        mend_step(words, from, run, loaded + g);
#if CHANNELS == 4
        // There are no registers for a second step's words, and NVIDIA ignores prefetch(). So a word in each
        // 64 bytes of it is read, only to bring them to the cache.
        all_touched ^= touched;
        if (y + 32 < bottom)
            load_some_run(&touched, from, words_of(from, row_for(from, loaded + 32 + lane / 2)),
                          left + lane % 2 * 16, 1);
#endif
        EACH (tile, BLOCKS * TILES) {
            EACH (step, DEPTH - 1) across[step][tile] = across[step + 1][tile];
            across[DEPTH - 1][tile] = sums_across(words, tile, band, bias_across, shared);
        }
        if (y + 16 < bottom) load_step(words, from, run, loaded + 16 + g);
        if (y < top) continue;

        EACH (block, BLOCKS) {
            EACH (h, 2) {
                float4 sums[TILES];
                EACH (i, TILES) {
                    sums[i] = bias_down;
                    EACH (step, DEPTH)
                        if (16 * step < 8 * h + 8 + 2 * RADIUS_Y)
                            sums[i] =
                                add_product(sums[i], across[step][block * TILES + i], stair[h][step], shared);
                }
                store_sums(dst, dst_pitch, height, left / STORED + 8 * block + g, y + 8 * h + 2 * t, sums);
            }
        }
    }
    if (rows == 0) *dst = all_touched;  // never, but it keeps those reads
}
