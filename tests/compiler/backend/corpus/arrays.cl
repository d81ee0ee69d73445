// launch: --global 32 --buffer weights=64 --buffer a=128 --buffer b=128 --buffer out=2048
constant float kernel3[3][3] = {{1, 2, 1}, {2, -4.5f, 2}, {1, 2, 1}};
constant struct {
    char c;
    int2 v;
} pairs[2] = {{-1, (int2)(2, 3)}, {4, (int2)(-5, 6)}};
constant char text[] = "pixel";

void fill(int* first, int* last, int value) {
    while (first != last) *first++ = value++;
}

kernel void arrays(constant short* weights, global const int* a, global const int* restrict b,
                   global int* out) {
    const int i = get_global_id(0);
    out += 16 * i;
    const uchar order[6] = {5, 3, 1, 0, 2, 4};
    out[order[i % 6]] = kernel3[i % 3][i / 11] * 2 + pairs[i & 1].v.x + pairs[i & 1].c + text[i % 6];

    for (int round = 0; round < 2; ++round) {
        int changed[4] = {10, 20, 30, 40};
        int cleared[20] = {0};
        changed[i & 3] += cleared[i % 20]++;
        changed[round] += 1;
        out[6 + round] = changed[0] + changed[1] + cleared[round];
    }

    int run[8];
    fill(run, run + 8, i);
    out[8] = run[weights[i] & 7];
    global const int* chosen = i % 3 ? a + 31 - i : b + i;
    out[9] = *chosen;
    out[10] = &a[i] - a + ((size_t)&a[i] & 15);
    vstore3(vload3(i / 4, a) ^ convert_int3(vload3(1, weights)), 4, out);
}
