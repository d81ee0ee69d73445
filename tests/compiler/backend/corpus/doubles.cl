// launch: --global 64 --buffer in=256 --buffer out=2048 --arg scale=0.1
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void doubles(global const int* in, global double4* out, double scale) {
    const double x = in[get_global_id(0)] * scale;
    out[get_global_id(0)] = (double4)(x * x + 1e-300, (float)x, (long)x, sqrt(fabs(x))) / 3;
}
