// Sums of data may overflow, but no access relies on them: the sampler clamps, and the loop has its own bound.
// case: --size 64x48 --image flow=64x48:rgba32i --buffer costs=64 => clean
constant sampler_t edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
kernel void follow(read_only image2d_t src, read_only image2d_t flow, write_only image2d_t dst, constant int* costs) {
    const int x = get_global_id(0), y = get_global_id(1);
    const int4 move = read_imagei(flow, (int2)(x, y));
    int total = 0;
    for (int i = 0; i < 16; ++i) {
        total += costs[i] * move.z;
        if (total > 1000) break;
    }
    if (total * 2 < 99) write_imagef(dst, (int2)(x, y), read_imagef(src, edge, (int2)(x + move.x, y + move.y)));
}
