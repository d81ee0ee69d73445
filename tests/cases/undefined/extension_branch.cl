// Without a device, lines that an extension chooses are open. A pragma alone chooses none.
// case: --global 16 --buffer out=64 -D CHOOSES=0 => clean
// case: --global 16 --buffer out=64 -D CHOOSES=1 => unproven
// case: --global 17 --buffer out=64 -D CHOOSES=1 => unsafe buffer-out-of-bounds
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
kernel void fill(global int* out) {
#if CHOOSES
#ifdef cl_amd_media_ops
    ++out;
#endif
#endif
    out[get_global_id(0)] = 1;
}
