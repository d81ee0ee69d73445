// case: --global 8 --buffer out=32 => clean
#if __OPENCL_VERSION__ != CL_VERSION_1_0
#define VALUE 1
#endif
kernel void fill(global float* out, float gain, int spare) {
    (void)spare;
#ifdef SCALED
    out[get_global_id(0)] = gain;
#else
    out[get_global_id(0)] = VALUE;
#endif
}
