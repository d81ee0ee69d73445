// Each group has its own local memory, so equal addresses there do not hold one value.
// case: --global 64 --local 16 --buffer in=256 --buffer out=256 => unsafe global-race
kernel void k(global const int* in, global int* out) {
    local int t[16];
    int l = get_local_id(0);
    t[l] = in[get_global_id(0)];
    out[l] = t[l] * 2;
}
