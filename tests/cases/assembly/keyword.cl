// NVIDIA's compiler takes the keyword without underscores too.
// case: --global 64 --buffer out=256 => clean
kernel void least(global uint* out) {
    uint v = 0;
    asm volatile("min.u16x2 %0, %1, %2;" : "=r"(v) : "r"(3), "r"(7));
    out[get_global_id(0)] = v;
}
