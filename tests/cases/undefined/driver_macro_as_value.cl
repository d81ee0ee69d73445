// A version's number is the driver's to give, outside a conditional too.
// case: --global 64 --buffer o=256 => not-safe
kernel void k(global int* o) {
    int g = get_global_id(0);
    if (__OPENCL_VERSION__ >= 200)
        o[g + 1] = 0;
    else
        o[g] = 0;
}
