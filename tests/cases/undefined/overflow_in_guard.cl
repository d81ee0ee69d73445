// The test for a wrapped sum is itself undefined, and compilers drop it.
// case: --global 1 --buffer at=4 --buffer out=256 => unproven
// case: --global 1 --buffer at=4 --buffer out=256 => reports signed-overflow
kernel void mark(global const int* at, global int* out) {
    const int i = at[0];
    if (i < 0 || i + 4 < i || i + 4 > 64) return;
    out[i] = 1;
}
