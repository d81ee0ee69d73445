// Two loads agree only if nothing can write between them, and two buffers may be one.
// case: --global 64 --buffer at=256 --buffer out=256 -D ALONE=restrict => safe same-value-race
// case: --global 64 --buffer at=256 --buffer out=256 -D ALONE= => unproven
kernel void scatter(global const int* ALONE at, global int* out) {
    int x = get_global_id(0);
    if (at[x] >= 0 && at[x] < 64) out[at[x]] = 99;
}
