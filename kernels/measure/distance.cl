#include "samples.h"

#define NONE (1u << 30)

// A pixel's gap is how far the nearest unset one of its column is, or NONE or more. A work-item has `span`
// columns.
kernel void distance_in_columns(global const uchar* restrict mask, int mask_pitch, int width, int height,
                                global uchar* restrict gaps, int gaps_pitch, int span) {
    const int left = get_global_id(0) * span, right = min(left + span, width);
    for (int x = left; x < right; ++x) ROW(uint, gaps, 0)[x] = mask[x] != 0 ? NONE : 0;
    for (int y = 1; y < height; ++y)
        for (int x = left; x < right; ++x)
            ROW(uint, gaps, y)[x] = (ROW(uint, gaps, y - 1)[x] + 1) * (ROW(const uchar, mask, y)[x] != 0);
    for (int y = height - 1; y > 0; --y)
        for (int x = left; x < right; ++x)
            ROW(uint, gaps, y - 1)[x] = min(ROW(uint, gaps, y - 1)[x], ROW(uint, gaps, y)[x] + 1);
}

#define HULL(i) hull[BELOW(i, width)]

// The square of the distance from (x, y) to the nearest unset pixel of column u is x^2 - 2xu + lifted(u).
long lifted(global const uint* gap, int width, long u) {
    const long down = gap[BELOW(u, width)] % NONE;
    return down * down + u * u;
}

// So only the columns on the lower convex hull of lifted() are ever the nearest, and in their order.
kernel void distance_in_rows(global uchar* dst, int dst_pitch, int width, int height,
                             global const uchar* gaps, int gaps_pitch, global uchar* hulls, int hulls_pitch) {
    const int y = get_global_id(1);
    if (y >= height) return;
    global const uint* gap = ROW(const uint, gaps, y);
    global uint* hull = ROW(uint, hulls, y);
    uint count = 0;
    for (int u = 0; u < width; ++u) {
        // Within a run of unset pixels, only its ends can be the nearest to a set one.
        if (gap[u] >= NONE || (gap[u] | gap[max(u - 1, 0)] | gap[min(u + 1, width - 1)]) == 0) continue;
        const long own = lifted(gap, width, u);
        for (; count > 1; --count) {
            const long last = HULL(count - 1), before = HULL(count - 2);
            const long middle = lifted(gap, width, last);
            if ((own - middle) * (last - before) > (middle - lifted(gap, width, before)) * (u - last)) break;
        }
        HULL(count++) = u;
    }
    uint at = 0;
    for (int x = 0; x < width; ++x) {
        if (gap[x] == 0 || count == 0) {
            ROW(float, dst, y)[x] = gap[x] == 0 ? 0 : INFINITY;
            continue;
        }
        long least = lifted(gap, width, HULL(at)) - 2L * x * HULL(at);
        for (; at + 1 < count; ++at) {
            const long next = lifted(gap, width, HULL(at + 1)) - 2L * x * HULL(at + 1);
            if (next > least) break;
            least = next;
        }
        ROW(float, dst, y)[x] = sqrt((float)(least + (long)x * x));
    }
}
