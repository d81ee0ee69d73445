// A work-item has a row. Its `edges` are where each run of set pixels begins and ends, and its length is how
// many of those it has. Each run is a node, whose link is in the same row of `nodes`.

#include <pixvet/disjoint_sets.h>

#include "samples.h"

#define RUNS ((width + 1) / 2)
#define NODE(y, run) ((uint)(y) * (nodes_pitch / 4) + (run))
#define LAST_NODE NODE(height - 1, RUNS - 1)
#define EDGE(y, i) ((i) < lengths[y] ? min(ROW(const uint, edges, y)[BELOW(i, width)], (uint)width) : width)
#define RUNS_IN(y) min((lengths[y] + 1) / 2, (uint)RUNS)

kernel void find_runs(global const uchar* mask, int mask_pitch, int width, int height, global uchar* edges,
                      int edges_pitch, global uchar* nodes, int nodes_pitch, global uint* lengths) {
    const int y = get_global_id(1);
    if (y >= height) return;
    global const uchar* row = ROW(const uchar, mask, y);
    uint length = 0;
    for (int left = 0; left < width; left += 8) {
        if (left + 8 <= width) {
            const ulong word = as_ulong(vload8(0, row + left));
            const bool has_zero = ((word - 0x0101010101010101) & ~word & 0x8080808080808080) != 0;
            if (length % 2 == 0 ? word == 0 : !has_zero) continue;
        }
        for (int x = left; x < min(left + 8, width); ++x) {
            ROW(uint, edges, y)[BELOW(length, width)] = x;
            length += (row[x] != 0) ^ (length % 2);
        }
    }
    lengths[y] = length;
    for (uint run = 0; run < min((length + 1) / 2, (uint)RUNS); ++run) ROW(uint, nodes, y)[run] = 0;
}

// Runs that touch at a corner are joined if `connectivity` is 1.
kernel void join_runs(int width, int height, global const uchar* edges, int edges_pitch, global uchar* nodes,
                      int nodes_pitch, global const uint* lengths, int connectivity) {
    const int y = get_global_id(1);
    if (y == 0 || y >= height) return;
    for (uint own = 0, above = 0; own < RUNS_IN(y) && above < RUNS_IN(y - 1);) {
        const uint end = EDGE(y, 2 * own + 1), end_above = EDGE(y - 1, 2 * above + 1);
        if (EDGE(y, 2 * own) < end_above + connectivity && EDGE(y - 1, 2 * above) < end + connectivity)
            join((global uint*)nodes, LAST_NODE, NODE(y, own), NODE(y - 1, above));
        own += end <= end_above;
        above += end > end_above;
    }
}

// A root's rank is its place among those of its row, which `before` counts.
kernel void rank_roots(int width, int height, global const uchar* nodes, int nodes_pitch,
                       global const uint* lengths, global uchar* ranks, int ranks_pitch,
                       global uint* before) {
    const int y = get_global_id(1);
    if (y >= height) return;
    uint roots = 0;
    for (uint run = 0; run < RUNS_IN(y); ++run) {
        ROW(uint, ranks, y)[run] = roots;
        roots += ROW(const uint, nodes, y)[run] == 0;
    }
    before[y] = roots;
}

// Makes `before` the count of the regions that begin above each row.
kernel void count_regions(int height, global uint* before, global int* count) {
    uint total = 0;
    for (int y = 0; y < height; ++y) {
        const uint own = before[y];
        before[y] = total;
        total += own;
    }
    *count = total;
}

void add_wide(global uint* halves, ulong value) {
    const uint low = value;
    const uint high = (value >> 32) + (atomic_add(halves, low) > UINT_MAX - low);
    if (high != 0) atomic_add(halves + 1, high);
}

// A box is gathered as its left edge counted from the right, its top, and its two ends.
kernel void paint_regions(global uchar* dst, int dst_pitch, int width, int height, global const uchar* edges,
                          int edges_pitch, global uchar* nodes, int nodes_pitch, global const uint* lengths,
                          global const uchar* ranks, int ranks_pitch, global const uint* before, int listed,
                          global int* areas, global int* boxes, global uint* sums) {
    const int y = get_global_id(1);
    if (y >= height) return;
    global float* row = ROW(float, dst, y);
    for (int x = 0; x < width; ++x) row[x] = 0;
    for (uint run = 0; run < RUNS_IN(y); ++run) {
        const uint start = EDGE(y, 2 * run), end = EDGE(y, 2 * run + 1);
        const uint root = find_root((global uint*)nodes, LAST_NODE, NODE(y, run));
        const uint top = BELOW(root / (nodes_pitch / 4), height);
        const uint region = before[top] + ROW(const uint, ranks, top)[BELOW(root % (nodes_pitch / 4), RUNS)];
        for (uint x = start; x < end; ++x) row[x] = region + 1;
        if (region >= listed) continue;
        atomic_add(&areas[region], end - start);
        atomic_max(&boxes[4 * region], width - start);
        if (root == NODE(y, run)) atomic_max(&boxes[4 * region + 1], y);
        atomic_max(&boxes[4 * region + 2], end);
        atomic_max(&boxes[4 * region + 3], y + 1);
        add_wide(&sums[4 * region], (ulong)(start + end - 1) * (end - start) / 2);
        add_wide(&sums[4 * region + 2], (ulong)y * (end - start));
    }
}

kernel void describe_regions(int width, int listed, global const int* areas, global int* boxes,
                             global const uint* sums, global float* centres) {
    const int region = get_global_id(0);
    if (region >= listed || areas[region] == 0) return;
    const int4 box = vload4(region, boxes);
    const int2 corner = (int2)(width - box.x, box.y);
    vstore4((int4)(corner, box.zw - corner), region, boxes);
    const uint4 halves = vload4(region, sums);
    vstore2(convert_float2(upsample(halves.yw, halves.xz)) / areas[region], region, centres);
}
