// The bins are counted up from nothing, or one is left out of the window.
// case: --size 64x48 -D CLEARED=16 -D FILLED=9 => clean
// case: --size 64x48 -D CLEARED=0 -D FILLED=9 => reports uninitialized-value
// case: --size 64x48 -D CLEARED=15 -D FILLED=9 => reports uninitialized-value
// case: --size 64x48 -D CLEARED=16 -D FILLED=8 => reports uninitialized-value
// case: -D CLEARED=0 -D FILLED=9 => reports uninitialized-value
// case: -D CLEARED=16 -D FILLED=9 => omits uninitialized-value
constant sampler_t edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
kernel void mode(read_only image2d_t src, write_only image2d_t dst) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(dst))) return;
    uint count[16];
    float window[9];
    for (int i = 0; i < CLEARED; ++i) count[i] = 0;
    for (int i = 0; i < FILLED; ++i) window[i] = read_imagef(src, edge, p + (int2)(i % 3, i / 3)).x;
    float sum = 0;
    for (int i = 0; i < 9; ++i) sum += window[i];
    for (int i = 0; i < 8; ++i) ++count[convert_uchar_sat(window[i] * 255) / 16];
    uint most = 0;
    for (int i = 0; i < 16; ++i) most += count[i] * i;
    write_imagef(dst, p, (float4)(most / 120.0f, sum / 9, 0, 1));
}
