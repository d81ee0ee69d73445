// RGBA to NV12 by BT.709, in limited range: a plane of luma, and one of interleaved Cb and Cr at half the size.
// Each work-item does a block of 2x2 pixels.

// pixvet: require width % 2 == 0 && height % 2 == 0
kernel void nv12(global const uchar4* src, global uchar* luma, global uchar2* chroma, int width, int height) {
    const int x = get_global_id(0), y = get_global_id(1);
    if (x >= width / 2 || y >= height / 2) return;
    const float3 weights = (float3)(0.2126f, 0.7152f, 0.0722f);
    float3 mean = 0;
    for (int j = 0; j < 2; ++j) {
        for (int i = 0; i < 2; ++i) {
            const int at = (2 * y + j) * width + 2 * x + i;
            const float3 rgb = convert_float3(src[at].xyz) / 255;
            luma[at] = convert_uchar_sat_rte(16 + 219 * dot(rgb, weights));
            mean += rgb / 4;
        }
    }
    const float2 differences = (mean.zx - dot(mean, weights)) / (2 - 2 * weights.zx);
    chroma[y * (width / 2) + x] = convert_uchar2_sat_rte(128 + 224 * differences);
}
