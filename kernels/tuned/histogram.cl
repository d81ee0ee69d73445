// tone/histogram.cl for 8 bits. A work-group of GROUP work-items counts `rows` rows of one tile by itself,
// and then adds its counts to the tile's. A tile has `bands` such groups.

#include <pixvet/border.h>
#include <pixvet/levels.h>

// A CPU waits if it counts one level twice in a row, so neighbouring pixels have counts of their own.
#if GROUP == 1
#define COPIES 4
#define COUNT(place) ++(place)
#else
#define COPIES 1
#define COUNT(place) atomic_inc(&(place))
#endif

uint level_at(global const uchar* row, long x, int4 weights) {
#if CHANNELS == 1
    return row[x];
#else
    return luma_of(convert_int3(((global const uchar4*)row)[x].xyz), weights.xyz) & 255;
#endif
}

__attribute__((reqd_work_group_size(GROUP, 1, 1))) kernel void byte_histogram(global const uchar* src,
                                                                              int src_pitch, int2 size,
                                                                              global int* counts, int tiles,
                                                                              int2 tile, int rows, int bands,
                                                                              int4 weights) {
    local int own[COPIES * 256];
    const int item = get_local_id(0);
    for (int i = item; i < COPIES * 256; i += GROUP) own[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    const int2 cell = clamp((int2)(get_group_id(0), get_group_id(1) / bands), (int2)0, (int2)(tiles - 1));
    const int first = get_group_id(1) % bands * rows;
    const int left = cell.x * tile.x;
    // Of 16 pixels within the image. A GPU loads gray ones at once.
    const bool has_runs = GROUP == 1 ? !WEIGHS : CHANNELS == 1 && left % 16 == 0;
    const int runs = has_runs ? clamp(size.x - left, 0, tile.x) / 16 : 0;
    for (int k = 0; k < rows; ++k) {
        if (first + k >= tile.y) continue;
        global const uchar* row =
            src + (ulong)border_index(cell.y * tile.y + first + k, size.y, BORDER_REFLECT101) * src_pitch;
        for (int i = item; i < runs; i += GROUP) {
#if GROUP == 1
#pragma unroll
            for (int j = 0; j < 16; ++j)
                COUNT(own[j % COPIES * 256 + level_at(row, left + 16L * i + j, weights)]);
#else
            const uint4 words =
                ((global const uint4*)row)[min(as_uint(left / 16 + i), as_uint(src_pitch) / 16 - 1)];
            for (int shift = 0; shift < 32; shift += 8) {
                const uint4 levels = words >> shift & 255;
                COUNT(own[levels.x]), COUNT(own[levels.y]), COUNT(own[levels.z]), COUNT(own[levels.w]);
            }
#endif
        }
        for (int i = 16 * runs + item; i < tile.x; i += GROUP) {
            const int x = border_index(left + i, size.x, BORDER_REFLECT101);
            if (!WEIGHS || ((global const uchar4*)row)[x].w != 0) COUNT(own[level_at(row, x, weights)]);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int i = item; i < 256; i += GROUP) {
        uint count = 0;
        for (int copy = 0; copy < COPIES; ++copy) count += own[copy * 256 + i];
        atomic_add(&counts[(cell.y * tiles + cell.x) * 256 + i], count);
    }
}
