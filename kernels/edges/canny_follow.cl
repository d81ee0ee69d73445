// In place of canny_join and canny_settle, a CPU follows the edges breadth first. Hardly a branch depends on
// a pixel, as few could be foreseen.

#include "canny_marks.h"

#define QUEUE 4096
#define RUN (QUEUE / 2)

// Some rows of the marks. A pixel of them is its column, and the bytes that come before its row.
typedef struct {
    global uchar* marks;
    uint pitch;
    uint width;
    ulong last_row;
} Band;

// At the band's edge, a pixel stands in for the neighbour that it lacks.
#define FOR_NEAR(band, p, q)                                                                                \
    const ulong xs[] = {p.x - (p.x > 0), p.x, p.x + (p.x + 1 < band.width)};                                \
    const ulong ys[] = {p.y > 0 ? p.y - band.pitch : 0, p.y, p.y < band.last_row ? p.y + band.pitch : p.y}; \
    ulong2 q;                                                                                               \
    _Pragma("unroll") for (int i = 0; q = (ulong2)(xs[i % 3], ys[i / 3 % 3]), i < 9; ++i)
#define MARK_IN(band, q) band.marks[min(q.x + q.y, band.last_row + band.width - 1)]

// Makes strong all that RUN pixels of a row leads to. If the queue is too short for that, it sets
// IS_UNFINISHED. That is in memory, as the checker is slow on nested loops that hand values out.
#define IS_UNFINISHED rows[QUEUE]

void follow(Band band, int left, ulong row, ulong* columns, ulong* rows) {
    uint count = 0;
    for (int word = left / 8; word < left / 8 + RUN / 8; ++word) {
        const ulong weak = weak_in(band.marks + row, word, band.width);
#pragma unroll
        for (int i = 0; i < 8; ++i) {
            columns[count % QUEUE] = 8 * word + i;
            count += weak >> 8 * i & 1;
        }
    }
    uint end = 0;
    for (uint k = 0; k < count; ++k) {
        const ulong2 p = (ulong2)(columns[k % QUEUE], row);
        uint all = 0;
        FOR_NEAR(band, p, q) all |= MARK_IN(band, q);
        columns[end % QUEUE] = p.x;
        rows[end % QUEUE] = p.y;
        end += p.x < band.width ? all / STRONG : 0;
    }
    for (uint next = 0; next != end; ++next) {
        const ulong2 p = (ulong2)(columns[next % QUEUE], rows[next % QUEUE]);
        MARK_IN(band, p) = STRONG;
        if (end - next > QUEUE - 9) {
            IS_UNFINISHED = 1;
            continue;
        }
        FOR_NEAR(band, p, q) {
            if (i == 4) continue;
            const uint mark = MARK_IN(band, q);
            MARK_IN(band, q) = mark + (mark & WEAK);
            columns[end % QUEUE] = q.x;
            rows[end % QUEUE] = q.y;
            end += mark & WEAK;
        }
    }
}

// Each work-item has a band of `band_rows` rows. It begins only beside the seams that are `step` rows apart.
kernel void canny_follow(global uchar* marks, int marks_pitch, int width, int height, int band_rows,
                         int step) {
    ulong columns[QUEUE];
    ulong rows[QUEUE + 1];
    const int top = get_global_id(1) * band_rows;
    const int own = min(band_rows, height - top);
    const Band band = {marks + (ulong)top * marks_pitch, marks_pitch, width, (own - 1L) * marks_pitch};
    for (IS_UNFINISHED = 1; IS_UNFINISHED; step = 1) {
        IS_UNFINISHED = 0;
        for (int y = 0; y < own; ++y)
            for (int left = 0; left < width && (y + 1) % step < 2; left += RUN)
                follow(band, left, (ulong)y * marks_pitch, columns, rows);
    }
}
