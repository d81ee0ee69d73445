// operations/resample.cl for GPUs. A work-item walks down `rows` rows of four values: one pixel, or four gray
// ones. It weighs each of the source's rows across once, and keeps the last TAPS_Y of those in registers.
//
// A column's TAPS_X taps all lie inside the source, so that they are at fixed distances from its first.

#include "tuned/gpu_rows.h"

#define PIXELS (4 / CHANNELS)

INLINE float4 load_pixel(global const SRC* row, uint x, int tap) {
#if SRC_BITS == 8
    const uint word = ((global const uint*)row + x)[tap];
#define BYTE(i) pick_bytes(word, as_uint(ROUNDER), 0x7440 + i)
    return as_float4((uint4)(BYTE(0), BYTE(1), BYTE(2), BYTE(3))) - ROUNDER;
#elif SRC_BITS == 16
    const uint2 words = ((global const uint2*)row + x)[tap];
    return convert_float4((uint4)(words.x & 0xFFFF, words.x >> 16, words.y & 0xFFFF, words.y >> 16));
#else
    return ((global const float4*)row + x)[tap];
#endif
}

INLINE float4 weigh_row(global const SRC* row, uint4 first, const float4* weights) {
    float4 sum = 0;
    EACH (tap, TAPS_X) {
#if CHANNELS == 1
        sum += weights[tap] * (float4)((row + first.x)[tap], (row + first.y)[tap], (row + first.z)[tap],
                                       (row + first.w)[tap]);
#else
        const float4 v = load_pixel(row, first.x, tap);
        const float opacity = weights[tap].x * v.w;
        sum += (float4)((MIXES_ALPHA ? opacity : weights[tap].x) * v.xyz, opacity);
#endif
    }
    return sum;
}

INLINE void store_values(global DST* at, float4 v) {
    if (MIXES_ALPHA) v.xyz *= v.w > SRC_WHITE * 0x1p-24f ? 1 / v.w : 0;
#if DST_BITS == 32
    *(global float4*)at = v;
#else
    const uint4 codes = as_uint4(fmin(fmax(v, 0), SRC_WHITE) + ROUNDER);
    const uint2 halves = (uint2)(pick_bytes(codes.x, codes.y, 0x5410), pick_bytes(codes.z, codes.w, 0x5410));
    if (DST_BITS == 16) *(global uint2*)at = halves;
    if (DST_BITS == 8) *(global uint*)at = pick_bytes(halves.x, halves.y, 0x6420);
#endif
}

// The tables are as in operations/resample.cl, but that a row's weights are side by side. Each of
// `reaches` is the first and the last of the source's rows that a strip needs, for bounds inference.
kernel void resample_strips(global const uchar* restrict src, int src_pitch, global uchar* restrict dst,
                            int dst_pitch, int2 src_size, int width, int height, int rows,
                            global const int* restrict first_x, global const float* restrict weights_x,
                            global const int* restrict first_y, global const float* restrict weights_y,
                            global const int2* restrict reaches) {
    const int left = get_global_id(0) * PIXELS;
    if (left >= width) return;
    const int4 x = min(left + (int4)(0, 1, 2, 3) * (PIXELS / 4), width - 1);
#define GATHER(table) ((table)[x.x], (table)[x.y], (table)[x.z], (table)[x.w])
    const uint4 first = min((uint4)GATHER(first_x), as_uint(src_size.x - TAPS_X));
    float4 weights[TAPS_X];
    EACH (tap, TAPS_X) weights[tap] = (float4)GATHER(weights_x + tap * width);

    float4 lines[TAPS_Y] = {0};
    uint before = -TAPS_Y;
    const int top = get_global_id(1) * rows;
    if (top >= height) return;
    const int2 reach = clamp(reaches[get_global_id(1)], (int2)0, (int2)(src_size.y - 1));
    uint next = first_y[top];
#pragma unroll 1
    for (int i = 0; i < rows; ++i) {
        const int y = top + i;
        if (y >= height) break;
        // These loads are under way while the source's are.
        const uint start = next;
        next = first_y[min(y + 1, height - 1)];
        float factors[TAPS_Y];
        EACH (tap, TAPS_Y) factors[tap] = (weights_y + as_uint(y) * TAPS_Y)[tap];
#pragma unroll 1
        for (uint tap = TAPS_Y - min(start - before, (uint)TAPS_Y); tap < TAPS_Y; ++tap) {
            EACH (k, TAPS_Y - 1) lines[k] = lines[k + 1];
            lines[TAPS_Y - 1] =
                weigh_row(SRC_ROW(min(max(as_int(start + tap), reach.x), reach.y)), first, weights);
        }
        before = start;
        float4 sum = 0;
        EACH (tap, TAPS_Y) sum += factors[tap] * lines[tap];
        store_values(DST_ROW(y) + left * CHANNELS, sum);
    }
}
