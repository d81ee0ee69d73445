// Arguments that are named as sizes are taken to be positive.
// case: --std CL1.2 => omits division-by-zero
kernel void k(global const int* in, global int* out, int w, int h) {
    int x = get_global_id(0), y = get_global_id(1), n = 0;
    for (int j = -1; j < 2; j++)
        for (int i = -1; i < 2; i++) n += in[(y + j + h) % h * w + (x + i + w) % w];
    if (n == 3)
        out[y * w + x] = 1;
    else if (n == 4)
        out[y * w + x] = in[y * w + x];
    else
        out[y * w + x] = 0;
}
