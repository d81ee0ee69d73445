// The last group sums cells that nobody set. With a zero there, or if only set cells are used, all is well.
// case: --global 64 --local 16 --arg n=50 --buffer in=200 --buffer out=16 -D PADS=0 => reports uninitialized-value
// case: --global 64 --local 16 --arg n=50 --buffer in=200 --buffer out=16 -D PADS=1 => clean
// case: --global 64 --local 16 --arg n=64 --buffer in=256 --buffer out=16 -D PADS=0 => clean
kernel void total(global const float* in, global float* out, int n) {
    local float part[16];
    const int g = get_global_id(0), l = get_local_id(0);
    if (g < n) part[l] = in[g];
    else if (PADS) part[l] = 0;
    for (int half_way = 8; half_way > 0; half_way /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (l < half_way) part[l] += part[l + half_way];
    }
    if (l == 0) out[get_group_id(0)] = part[0];
}
