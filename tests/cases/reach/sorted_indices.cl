// What a private array holds changes in a loop, and under a test.
// case: --global 8 --buffer in=128 --buffer out=32 -D LAST=3 => clean
// case: --global 8 --buffer in=128 --buffer out=32 -D LAST=4 => not-safe
kernel void pick(global const float* in, global float* out) {
    global const float* own = in + 4 * get_global_id(0);
    int order[4] = {0, 1, 2, LAST};
    for (int i = 0; i < 3; ++i) {
        if (own[i] <= own[i + 1]) continue;
        const int kept = order[i];
        order[i] = order[i + 1];
        order[i + 1] = kept;
    }
    out[get_global_id(0)] = own[order[2]];
}
