// The result is set whenever the flag is.
// case: --global 64 --buffer in=256 --buffer o=256 --buffer t=64 => clean
kernel void k(global const int* in, global int* o, constant int* t) {
    int g = get_global_id(0);
    int m;
    bool f = false;
    for (int i = 0; i < 8; i++)
        if (in[i] > g) {
            m = i;
            f = true;
        }
    if (f) o[g] = t[m & 15];
}
