// launch: --global 64 --buffer data=512
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void halves(global half4* data) {
    const half4 v = data[get_global_id(0)];
    const half sum = v.x * (half)0.5f + (half)get_global_id(0);
    data[get_global_id(0)] = sum > (half)1 ? fabs(v) : (half4)(sum);
}
