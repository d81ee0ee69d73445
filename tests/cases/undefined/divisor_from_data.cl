// A divisor that may be 0 matters where an access depends on the quotient. One that is 0 always matters.
// case: --global 16 --buffer in=64 --buffer out=64 -D INDEX=q -D DIVISOR=in[g] => reports division-by-zero
// case: --global 16 --buffer in=64 --buffer out=64 -D INDEX=q -D DIVISOR=in[g] => unproven
// case: --global 16 --buffer in=64 --buffer out=64 -D INDEX=q -D DIVISOR=max(in[g],1u) => clean
// case: --global 16 --buffer in=64 --buffer out=64 -D INDEX=g -D DIVISOR=in[g] => clean
// case: --global 16 --buffer in=64 --buffer out=64 -D INDEX=g -D DIVISOR=(g-7) => unsafe division-by-zero
kernel void share(global const uint* in, global uint* out) {
    const uint g = get_global_id(0);
    const uint q = 100 / DIVISOR;  // fault
    out[g] = q + in[min(INDEX, 15u)];
}
