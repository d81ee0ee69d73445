// launch: --global 64 --buffer in=256 --buffer out=2048
int first_zero_bit(uint bits) {
    for (int i = 0; i < 32; ++i)
        if (!(bits >> i & 1)) return i;
    return -1;
}

kernel void flow(global const uint* in, global uint* out) {
    const uint seed = in[get_global_id(0)];
    out += 8 * get_global_id(0);

    uint a = 1, b = seed, c = 3;
    for (uint n = seed % 7; n > 0; --n) {  // phis that swap
        const uint t = a;
        a = b;
        b = c;
        c = t;
    }
    out[0] = a + 2 * b + 4 * c;

    uint before = 0, now = seed;
    do {  // a phi that is used after its loop
        before = now;
        now /= 3;
    } while (now > 100);
    out[1] = before;

    uint sum = 0;
    for (int y = 0; y < 5; ++y) {
#pragma unroll 2
        for (int x = 0; x < 6; ++x) {
            if ((seed >> x & 3) == 0) continue;
            if (x == y + 3) break;
            if (sum > seed % 90) goto done;
            sum += x * y;
        }
    }
done:
    out[2] = sum;

    switch ((int)seed % 4) {
        case -3: sum += 5;
        case -1:
        case 1: sum *= 3; break;
        case 2: return;
        default: sum = 9;
    }
    out[3] = sum;
    out[4] = first_zero_bit(seed) + first_zero_bit(~seed);
}
