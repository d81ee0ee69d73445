// case: --std CL2.0 --global 64 --local 16 --arg n=50 --buffer values=200 => unproven
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
kernel void share(global float* values, int n) {
    const int i = get_global_id(0);
    if (i < n) values[i] = sub_group_reduce_add(values[i]);
}
