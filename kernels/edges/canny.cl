#include <pixvet/border.h>
#include <pixvet/levels.h>

#include "canny_marks.h"

enum { ACROSS, DOWN, FALLING, RISING };

kernel void canny_levels(read_only image2d_t src, write_only image2d_t dst, float2 scale, int top,
                         int shift) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(dst))) return;
    write_imagef(dst, p, (float)(level_of(read_imagef(src, p).x, scale, top) >> shift));
}

#define LEVEL(dx, dy) read_bordered(src, p + (int2)(dx, dy), BORDER_REPLICATE, 0).x

// Gives four times the slope, |gx| + |gy|, plus its direction.
kernel void canny_slopes(read_only image2d_t src, write_only image2d_t dst) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(dst))) return;
    const float falling = LEVEL(1, 1) - LEVEL(-1, -1);
    const float rising = LEVEL(1, -1) - LEVEL(-1, 1);
    const int gx = falling + rising + 2 * (LEVEL(1, 0) - LEVEL(-1, 0));
    const int gy = falling - rising + 2 * (LEVEL(0, 1) - LEVEL(0, -1));
    const uint run = abs(gx);
    const uint rise = abs(gy) << 15;
    const uint shallow = run * 13573;  // tan(22.5 degrees), with 15 binary places
    const int direction = rise < shallow                 ? ACROSS
                          : rise > shallow + (run << 16) ? DOWN
                          : (gx ^ gy) < 0                ? RISING
                                                         : FALLING;
    write_imagef(dst, p, (float)(4 * (abs(gx) + abs(gy)) + direction));
}

#define CODE(dx, dy) convert_int(read_bordered(src, p + (int2)(dx, dy), BORDER_CONSTANT, 0).x)

// Marks the pixels whose slope is greatest along its direction. A tie on an axis goes to the first.
kernel void canny_ridges(read_only image2d_t src, write_only image2d_t dst, int low, int high) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(dst))) return;
    const int slope = CODE(0, 0) >> 2;
    const int direction = CODE(0, 0) & 3;
    const int4 before = (int4)(CODE(-1, 0), CODE(0, -1), CODE(-1, -1), CODE(1, -1)) >> 2;
    const int4 after = (int4)(CODE(1, 0), CODE(0, 1), CODE(1, 1), CODE(-1, 1)) >> 2;
    const int4 rival = max(before, after - (int4)(1, 1, 0, 0));
    // Oclgrind takes the wrong case of the switch that a chain of == becomes.
    const int2 pair = direction < FALLING ? rival.xy : rival.zw;
    const int beaten = direction % 2 == 0 ? pair.x : pair.y;
    write_imagef(dst, p, (slope <= max(beaten, low) ? NO_EDGE : slope > high ? STRONG : WEAK) / 255.0f);
}

// Weak pixels that touch are joined into trees. Pixel i is node i + 1, and node 0 stands for all the strong
// ones. A node's link is how far back its parent is, so a root's is 0, and a link only ever grows.
#include <pixvet/disjoint_sets.h>

#define MARK(x, y) marks[(ulong)clamp(y, 0, height - 1) * marks_pitch + clamp(x, 0, width - 1)]

// A work-item takes a run of eight pixels in a row, and looks at them at once, since few pixels are weak.
#define FOR_WEAK(x, y)                                                                            \
    for (ulong weak = weak_in(&MARK(0, y), get_global_id(0), width); weak != 0; weak &= weak - 1) \
        for (int x = 8 * get_global_id(0) + (int)popcount(~weak & (weak - 1)) / 8; x < width; x = width)

kernel void canny_join(global const uchar* marks, int marks_pitch, int width, int height,
                       global uint* links) {
    const int y = get_global_id(1);
    if (y >= height) return;
    const uint last = width * height;
    FOR_WEAK (x, y) {
        bool is_beside_strong = false;
#pragma unroll
        for (int i = 0; i < 9; ++i) is_beside_strong |= MARK(x + i % 3 - 1, y + i / 3 - 1) == STRONG;
        if (is_beside_strong) join(links, last, y * width + x + 1, 0);
        for (int i = 0; i < 4; ++i) {
            const int2 q = (int2)(x + i % 3 - 1, y + i / 3 - 1);
            if (q.x >= 0 && q.y >= 0 && q.x < width && MARK(q.x, q.y) == WEAK)
                join(links, last, y * width + x + 1, q.y * width + q.x + 1);
        }
    }
}

kernel void canny_settle(global uchar* marks, int marks_pitch, int width, int height, global uint* links) {
    const int y = get_global_id(1);
    const int word = get_global_id(0);
    if (y >= height || 8 * word >= width) return;
    ulong raised = 0;
    FOR_WEAK (x, y)
        if (find_root(links, width * height, y * width + x + 1) == 0) raised |= weak & -weak;
    if (raised != 0) ((global ulong*)&MARK(0, y))[word] += raised * (STRONG - WEAK);
}

kernel void canny(read_only image2d_t src, read_only image2d_t marks, write_only image2d_t dst) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(dst))) return;
    write_imagef(
        dst, p,
        (float4)(read_imagef(marks, p).x > (STRONG - 0.5f) / 255 ? 1 : 0, 0, 0, read_imagef(src, p).w));
}
