#pragma once

// A weighted sum of pixels with straight alpha, whose weights may have any sign. It is the sum of their mean
// colour, plus that of their differences from the mean, each of which counts by its alpha. For weights of one
// sign, the differences cancel.

typedef struct {
    float4 sum;        // of the premultiplied pixels
    float4 magnitude;  // likewise, by the weights' magnitudes
    int is_opaque;
} WeighedSum;

#define NO_PIXELS \
    { (float4)0, (float4)0, 1 }

void add_pixel(WeighedSum* sums, float4 v, float weight) {
    const float4 shown = (float4)(v.xyz, 1) * fmax(v.w, 0.0f);
    sums->sum += weight * shown;
    sums->magnitude += fabs(weight) * shown;
    sums->is_opaque &= v.w == 1;
}

// The colour, and the mean alpha. `totals` are those of the weights and of their magnitudes. `own` stands for
// each pixel if none shows.
float4 result_of(const WeighedSum* sums, float2 totals, float3 own) {
    const int shows = sums->magnitude.w > 0x1p-100f;
    const float share = 1 / sums->magnitude.w;
    const float3 mean = sums->magnitude.xyz * share;
    const float4 sum = sums->sum * share * totals.y;
    return shows ? (float4)(sum.xyz + mean * (totals.x - sum.w), sums->magnitude.w * (1 / totals.y))
                 : (float4)(totals.x * own, 0);
}
