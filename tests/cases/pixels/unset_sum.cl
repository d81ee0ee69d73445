// A sum that starts from nothing, which leaves a whole argument unset, and a variable that the loop's first pass sets.
// case: --size 64x64 -D START= => unproven
// case: --size 64x64 -D START= => reports uninitialized-value
// case: --size 64x64 -D START==0 => clean
__constant sampler_t edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
kernel void spread(read_only image2d_t src, write_only image2d_t dst) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    float4 sum START;
    float4 most;
    for (int y = 0; y < 3; ++y) {
        for (int x = 0; x < 3; ++x) {
            float4 v = read_imagef(src, edge, p + (int2)(x, y));
            sum += v;
            if (x == 0 && y == 0) most = v;
            else most = fmax(most, v);
        }
    }
    write_imagef(dst, p, most - sum / 9);
}
