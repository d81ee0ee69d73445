// Correlation is a product of Fourier transforms down the columns, and a plain sum across. A block is `rows`
// rows of the picture, and the next begins `step` rows lower. Two blocks are the real and the imaginary plane
// of one transform. A work-item has LANES columns of such a pair.

#include "samples.h"

#if LANES == 1
#define VECTOR float
#define LOAD(place) *(place)
#else
#define VECTOR float16
#define LOAD(place) vload16(0, place)
#endif

// Of a work-item's columns, in planes whose rows are `pitch` floats apart.
#define PAIR(planes) (planes + 2L * get_global_id(1) * rows * pitch + get_global_id(0) * LANES)
#define REAL(pair, row) *(global VECTOR*)(pair + (long)BELOW(row, rows) * pitch)
#define IMAGINARY(pair, row) *(global VECTOR*)(pair + (rows + (long)BELOW(row, rows)) * pitch)

// The sum of the squared differences from the mean, with no cancellation. `middle` is a whole number near
// that.
float spread_of(ulong sum, ulong squares, ulong count, ulong middle) {
    const float rest = (long)(sum - middle * count);
    return (long)(squares - middle * (2 * sum - middle * count)) - rest * rest / (long)count;
}

// The facts are the mean's whole part, its rest, and the norm around it.
kernel void survey_template(global const uchar* levels, int levels_pitch, int2 size, global float* facts) {
    ulong sum = 0, squares = 0;
    for (int y = 0; y < size.y; ++y) {
        for (int x = 0; x < size.x; ++x) {
            const ulong level = convert_ushort_sat(ROW(const float, levels, y)[x]);
            sum += level;
            squares += level * level;
        }
    }
    const ulong count = (ulong)size.x * size.y, middle = (sum + count / 2) / count;
    facts[0] = middle;
    facts[1] = (float)(long)(sum - middle * count) / count;
    facts[2] = sqrt(fmax(spread_of(sum, squares, count, middle), 0));
}

// Less the first two facts, and 0 beyond the picture.
VECTOR levels_at(global const uchar* levels, int levels_pitch, int2 size, long y, global const float* facts) {
    if (y >= size.y) return 0;
    const int left = get_global_id(0) * LANES;
    global const float* row = ROW(const float, levels, BELOW(y, size.y));
    if (left + LANES <= size.x) return LOAD(row + left) - facts[0] - facts[1];
    float some[LANES];
    for (int i = 0; i < LANES; ++i) some[i] = left + i < size.x ? row[left + i] - facts[0] - facts[1] : 0;
    return LOAD(some);
}

// The frequencies come out in bit-reversed order, which is how correlate() wants them.
kernel void transform_columns(global const uchar* levels, int levels_pitch, int2 size,
                              global const float* facts, global float* to, int pitch, int rows, int step,
                              global const float2* turns) {
    if (get_global_id(0) * LANES >= size.x) return;
    global float* pair = PAIR(to);
    for (int row = 0; row < rows; ++row) {
        REAL(pair, row) = levels_at(levels, levels_pitch, size, 2L * get_global_id(1) * step + row, facts);
        IMAGINARY(pair, row) =
            levels_at(levels, levels_pitch, size, (2L * get_global_id(1) + 1) * step + row, facts);
    }
    for (uint apart = rows / 2, pace = 1; apart > 0; apart /= 2, pace *= 2) {
        for (uint i = 0; i < rows / 2; ++i) {
            const uint within = i & (apart - 1), one = 2 * i - within, two = one + apart;
            const float2 turn = turns[BELOW(within * pace, rows / 2)];
            const VECTOR a = REAL(pair, one), b = IMAGINARY(pair, one), c = REAL(pair, two),
                         d = IMAGINARY(pair, two);
            REAL(pair, one) = a + c;
            IMAGINARY(pair, one) = b + d;
            REAL(pair, two) = (a - c) * turn.x - (b - d) * turn.y;
            IMAGINARY(pair, two) = (a - c) * turn.y + (b - d) * turn.x;
        }
    }
}

// `own` is the template's transform, of `taps` columns. The products are `rows` times too large.
kernel void correlate(global const float* spectra, global const float* own, int own_row, int taps,
                      global float* products, int width, int pitch, int rows, global const float2* turns) {
    if (get_global_id(0) * LANES >= width) return;
    global float* pair = PAIR(products);
    for (int row = 0; row < rows; ++row) {
        global const float* real = PAIR(spectra) + (long)row * pitch;
        global const float* imaginary = real + (long)rows * pitch;
        VECTOR ac = 0, bd = 0, bc = 0, ad = 0;
        for (int i = 0; i < taps; ++i) {
            const VECTOR a = LOAD(real + i), b = LOAD(imaginary + i);
            const float c = own[(long)row * own_row + i], d = own[(long)(rows + row) * own_row + i];
            ac += a * c;
            bd += b * d;
            bc += b * c;
            ad += a * d;
        }
        REAL(pair, row) = ac + bd;
        IMAGINARY(pair, row) = bc - ad;
    }
    for (uint pace = rows / 2, apart = 1; pace > 0; pace /= 2, apart *= 2) {
        for (uint i = 0; i < rows / 2; ++i) {
            const uint within = i & (apart - 1), one = 2 * i - within, two = one + apart;
            const float2 turn = turns[BELOW(within * pace, rows / 2)];
            const VECTOR a = REAL(pair, one), b = IMAGINARY(pair, one);
            const VECTOR c = REAL(pair, two) * turn.x + IMAGINARY(pair, two) * turn.y;
            const VECTOR d = IMAGINARY(pair, two) * turn.x - REAL(pair, two) * turn.y;
            REAL(pair, one) = a + c;
            IMAGINARY(pair, one) = b + d;
            REAL(pair, two) = a - c;
            IMAGINARY(pair, two) = b - d;
        }
    }
}

// Adds the levels that the template covers in each column, and their squares. A work-item has `span` columns.
kernel void add_columns(global const uchar* restrict levels, int levels_pitch, int2 size, int2 part,
                        global uint* restrict sums, global ulong* restrict squares, int span) {
    const int left = get_global_id(0) * span, right = min(left + span, size.x);
    for (int y = 0; y < part.y; ++y) {
        for (int x = left; x < right; ++x) {
            const uint level = (int)fmin(fmax(ROW(const float, levels, y)[x], 0), 65535);
            sums[x] += level;
            squares[x] += level * level;
        }
    }
    for (int y = 0; y < size.y - part.y; ++y) {
        for (int x = left; x < right; ++x) {
            const uint old = (int)fmin(fmax(ROW(const float, levels, y)[x], 0), 65535);
            const uint level = (int)fmin(fmax(ROW(const float, levels, y + part.y)[x], 0), 65535);
            const long above = (long)y * size.x + x;
            sums[above + size.x] = sums[above] + level - old;
            squares[above + size.x] = squares[above] + level * level - old * old;
        }
    }
}

// A work-item has a row, whose best score and its x go to `bests`.
kernel void normalise(global uchar* dst, int dst_pitch, int width, int height, int2 size, int2 part,
                      global const uint* sums, global const ulong* squares, global const float* products,
                      int pitch, int rows, int pairs, global const float* facts, global float2* bests) {
    const int y = get_global_id(1);
    if (y >= height) return;
    const int step = rows - part.y + 1;
    products += (long)BELOW(y / step * rows + y % step, 2 * pairs * rows) * pitch;
    sums += (long)y * size.x;
    squares += (long)y * size.x;
    const long count = (long)part.x * part.y;
    const float norm = facts[2] * rows, share = 1.0f / count;
    ulong sum = 0, square = 0;
    for (int x = 0; x < part.x - 1; ++x) {
        sum += sums[x];
        square += squares[x];
    }
    float2 best = (float2)(-2, 0);
    for (int x = 0; x < width; ++x) {
        sum += sums[x + part.x - 1];
        square += squares[x + part.x - 1];
        const float spread =
            spread_of(sum, square, count, (int)((long)(sum % (1UL << 46)) * share + 0.5f) & 0x1ffff);
        const float score = norm == 0 ? 1 : spread < 0.25f ? 0 : products[x] / (norm * sqrt(spread));
        ROW(float, dst, y)[x] = score > 1 ? 1 : score < -1 ? -1 : score;
        if (score > best.x) best = (float2)(score, x);
        sum -= sums[x];
        square -= squares[x];
    }
    bests[y] = best;
}

kernel void choose_best(int height, global const float2* bests, global int* position, global float* score) {
    float3 best = (float3)(-2, 0, 0);
    for (int y = 0; y < height; ++y)
        if (bests[y].x > best.x) best = (float3)(bests[y], y);
    vstore2(convert_int2_sat(best.yz), 0, position);
    *score = clamp(best.x, -1.0f, 1.0f);
}
