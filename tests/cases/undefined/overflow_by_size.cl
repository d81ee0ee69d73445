// Whether the index overflows is up to the launch. With none, that it does not is an assumption.
// case: --global 1000,1000 --arg pitch=1000 --buffer in=256 --buffer out=4000000 => clean
// case: --global 1000,1000 --arg pitch=3000000 --buffer in=256 --buffer out=4000000 => reports signed-overflow
// case: --buffer in=256 => omits signed-overflow
kernel void repeat(global const int* in, global int* out, int pitch) {
    const int x = get_global_id(0), y = get_global_id(1);
    out[y * 1000 + x] = in[(y * pitch + x) % 64];
}
