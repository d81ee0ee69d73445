#include "samples.h"

// What is known of some pixels is six vectors. SPREAD is the sum of the squared differences from their mean.
// It is found from SHIFTED, the mean less the picture's first pixel, which keeps its digits if all are close
// together.
enum { COUNT, LEAST, MOST, MEAN, SHIFTED, SPREAD, FACTS };

#if CHANNELS == 1
#define PIXEL float
#define PIXEL_AT(row, x) (float)row[x]
#else
#define PIXEL float4
#define PIXEL_AT(row, x) convert_float4(vload4(x, row))
#endif

// A row has `runs` runs of up to RUN pixels.
kernel void stats_of_runs(global const uchar* src, int src_pitch, int width, int height, int runs,
                          global float4* to) {
    const int run = get_global_id(0), y = get_global_id(1);
    if (run >= runs || y >= height) return;
    global const SAMPLE* row = ROW(const SAMPLE, src, y);
    const int first = run * RUN, end = min(first + RUN, width);
    PIXEL least = INFINITY, most = -INFINITY, sum = 0, shifted = 0, spread = 0;
    const PIXEL origin = PIXEL_AT(ROW(const SAMPLE, src, 0), 0);
    for (int x = first; x < end; ++x) {
        const PIXEL v = PIXEL_AT(row, x);
        least = v < least ? v : least;
        most = v > most ? v : most;
        sum += v;
        shifted += v - origin;
    }
    const PIXEL mean = sum / (end - first);
    shifted /= end - first;
    for (int x = first; x < end; ++x) {
        const PIXEL apart = PIXEL_AT(row, x) - origin - shifted;
        spread += apart * apart;
    }
    to += FACTS * (y * runs + run);
    to[COUNT] = end - first;
    to[LEAST] = least;
    to[MOST] = most;
    to[MEAN] = mean;
    to[SHIFTED] = shifted;
    to[SPREAD] = spread;
}

// Makes one of each FAN parts.
kernel void join_stats(global const float4* from, int count, global float4* to) {
    const int first = get_global_id(0) * FAN, end = min(first + FAN, count);
    if (first >= count) return;
    float4 pixels = 0, least = INFINITY, most = -INFINITY, sum = 0, shifted = 0, spread = 0;
    for (int i = first; i < end; ++i) {
        global const float4* part = from + FACTS * i;
        pixels += part[COUNT];
        least = fmin(least, part[LEAST]);
        most = fmax(most, part[MOST]);
        sum += part[COUNT] * part[MEAN];
        shifted += part[COUNT] * part[SHIFTED];
    }
    shifted /= pixels;
    // Rounding must not move the mean of a flat picture.
    const float4 mean = least == most && !isnan(sum) ? least : sum / pixels;
    for (int i = first; i < end; ++i) {
        global const float4* part = from + FACTS * i;
        spread += part[SPREAD] + part[COUNT] * (part[SHIFTED] - shifted) * (part[SHIFTED] - shifted);
    }
    to += FACTS * get_global_id(0);
    to[COUNT] = pixels;
    to[LEAST] = least;
    to[MOST] = most;
    to[MEAN] = mean;
    to[SHIFTED] = shifted;
    to[SPREAD] = spread;
}

kernel void finish_stats(global const float4* from, global const int* lanes, global float* least,
                         global float* most, global float* mean, global float* deviation) {
    const int c = get_global_id(0);
    global const float* facts = (global const float*)from + (lanes[c] & 3);
    least[c] = facts[4 * LEAST];
    most[c] = facts[4 * MOST];
    mean[c] = facts[4 * MEAN];
    deviation[c] = sqrt(facts[4 * SPREAD] / facts[4 * COUNT]);
}
