// A branch on an unset value, for some data or in the first iteration.
// case: --global 16 --buffer in=256 --buffer out=64 -D START= => unproven
// case: --global 16 --buffer in=256 --buffer out=64 -D START= => reports uninitialized-value
// case: --global 16 --buffer in=256 --buffer out=64 -D START==false => clean
kernel void search(global const int* in, global int* out) {
    const int g = get_global_id(0);
    bool found START;
    for (int i = 0; i < 4; ++i)
        if (in[4 * g + i] == 7) found = true;
    if (found) out[g] = 1;
}
