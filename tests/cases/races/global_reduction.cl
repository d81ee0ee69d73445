// Each group sums its own part of a buffer in place.
// case: --global 1024 --local 64 --buffer data=4096 -D WAITS=1 => clean
// case: --global 1024 --local 64 --buffer data=4096 -D WAITS=0 => unsafe global-race
// case: --global 1048576 --local 64 --buffer data=4194304 -D WAITS=1 => omits global-race
kernel void total(global float* data) {
    const int g = get_global_id(0), l = get_local_id(0);
    for (int half_way = 32; half_way > 0; half_way /= 2) {
        if (l < half_way) data[g] += data[g + half_way];
        if (WAITS) barrier(CLK_GLOBAL_MEM_FENCE);
    }
}
