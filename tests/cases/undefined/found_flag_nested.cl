// The result of a search in two loops is set whenever the flag is, unless one branch forgets it.
// case: --global 64 --buffer in=256 --buffer out=256 -D FORGETS=0 => clean
// case: --global 64 --buffer in=256 --buffer out=256 -D FORGETS=1 => unproven
kernel void search(global const int* in, global int* out) {
    const int g = get_global_id(0);
    int at, count = 0;
    for (int y = 0; y < 8; ++y) {
        for (int x = 0; x < 8; ++x) {
            if (in[8 * y + x] <= g) continue;
            if (!FORGETS || x > 0) at = 8 * y + x;
            ++count;
        }
    }
    if (count > 0) out[g] = in[at & 63];
}
