// The mean of a large square of integers, whose sums are exact. A work-group walks down a strip of `rows`
// rows. Each work-item keeps the sums down its own 16 bytes, as rows enter and leave the square, and shares
// them for the sums across. The HALO work-items at either end of a group only share.

#include "tuned/gpu_rows.h"

#define LANES (4 * PER_WORD)
#define PIXELS (LANES / CHANNELS)
#define HALO ((RADIUS_X + PIXELS - 1) / PIXELS)
#define WHOLE (RADIUS_X / PIXELS)  // the work-items on either side whose pixels are all in the square

// The sum down of one channel of the pixel `x`, counted from the work-item's first.
#define COLUMN_SUM(x, channel)                                                       \
    columns[(((x) + HALO * PIXELS) % PIXELS * CHANNELS + (channel)) * GROUP - HALO + \
            ((x) + HALO * PIXELS) / PIXELS]

INLINE uint value_of(const uint* words, int i) {
    return pick_bytes(words[i / PER_WORD], 0, SRC_BITS == 8 ? 0x4440 + i % 4 : 0x4410 + i % 2 * 0x22);
}

INLINE uint mean_of(uint sum) {
    return as_uint(sum * (1.0f / ((2 * RADIUS_X + 1) * (2 * RADIUS_Y + 1))) + ROUNDER);
}

INLINE uint word_of(const uint* means) {
#if DST_BITS == 16
    return pick_bytes(means[0], means[1], 0x5410);
#else
    return pick_bytes(pick_bytes(means[0], means[1], 0x40), pick_bytes(means[2], means[3], 0x40), 0x5410);
#endif
}

INLINE void move_down(uint* down, const uint* entering, const uint* leaving) {
    EACH (i, LANES) down[i] += value_of(entering, i) - value_of(leaving, i);
}

INLINE void share(local uint* columns, local uint* totals, const uint* down) {
    EACH (i, LANES) columns[i * GROUP] = down[i];
    EACH (c, CHANNELS) {
        uint total = 0;
        EACH (x, PIXELS) total += down[x * CHANNELS + c];
        totals[c * GROUP] = total;
    }
}

INLINE void store_means(global uchar* at, local const uint* columns, local const uint* totals) {
    uint means[LANES];
    EACH (c, CHANNELS) {
        uint sum = 0;
        EACH (i, 2 * WHOLE) sum += totals[c * GROUP - WHOLE + i];
        EACH (i, RADIUS_X % PIXELS) sum += COLUMN_SUM(i - RADIUS_X, c) + COLUMN_SUM(WHOLE * PIXELS + i, c);
        EACH (x, PIXELS) {
            sum += COLUMN_SUM(x + RADIUS_X, c);
            means[x * CHANNELS + c] = mean_of(sum);
            sum -= COLUMN_SUM(x - RADIUS_X, c);
        }
    }
    uint words[4];
    EACH (i, 4) words[i] = word_of(means + i * PER_WORD);
    store_run(at, words, 4);
}

// The inner loops are in functions because PoCL adds barriers to those that it finds beside a barrier, and
// then takes minutes to compile them. They get the work-item's own place in each array: given the same
// address by every caller, PoCL 3.1 lets all work-groups share the array.
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void box_strips(IMAGE_PARAMETERS, int rows) {
    local uint columns[LANES * GROUP];
    local uint totals[CHANNELS * GROUP];
    const Source from = SOURCE;
    const int item = get_local_id(0);
    const int run = get_group_id(0) * (GROUP - 2 * HALO) - HALO + item;
    const int top = get_group_id(1) * rows;

    uint down[LANES] = {0};
    uint entering[4];
    uint leaving[4] = {0};
#if UNROLLED
#pragma unroll 4
#endif
    for (int y = -RADIUS_Y; y < RADIUS_Y; ++y) {
        load_bordered_run(entering, from, run, top + y);
        move_down(down, entering, leaving);
    }
    load_bordered_run(entering, from, run, top + RADIUS_Y);

#pragma unroll 1
    for (int row = 0; row < rows; ++row) {
        const int y = top + row;
        move_down(down, entering, leaving);
        share(columns + item, totals + item, down);
        load_bordered_run(entering, from, run, y + 1 + RADIUS_Y);
        load_bordered_run(leaving, from, run, y - RADIUS_Y);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item >= HALO && item < GROUP - HALO && as_uint(run) < as_uint(dst_pitch) / 16 && y < height)
            store_means((global uchar*)DST_ROW(y) + as_uint(run) * 16UL, columns + item, totals + item);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
