// One buffer may be passed twice, unless a restrict pointer and another then get to bytes that change.
// case: --global 16 --buffer in=64 --buffer out=64 -D ALONE=restrict => clean
// case: --global 16 --buffer in=64 --buffer out=in -D ALONE= => clean
// case: --global 16 --buffer in=64 --buffer out=in -D ALONE=restrict => unsafe argument-mismatch
// case: --global 16 --buffer in=128 --buffer out=64@in+64 -D ALONE=restrict => clean
// case: --global 16 --buffer in=128 --buffer out=64@in+32 -D ALONE= => unsafe global-race
kernel void twice(global const int* ALONE in, global int* out) {
    const int g = get_global_id(0);
    out[g] = in[g] ^ 1;
}
