// Two lines fill overlapping cells from the same elements.
// case: --global 64 --local 16 --buffer in=1024 --buffer o=256 => safe same-value-race
kernel void k(global const int* in, global int* o) {
    local int t[18];
    int g = get_global_id(0), l = get_local_id(0);
    t[l] = in[g];
    t[l + 2] = in[g + 2];
    barrier(CLK_LOCAL_MEM_FENCE);
    o[g] = t[l] + t[l + 1] + t[l + 2];
}
