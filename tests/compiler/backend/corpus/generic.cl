// launch: --std CL2.0 --global 16 --buffer in=64 --buffer out=64
float sum(const float* first, int count) {
    float total = 0;
    for (const float* at = first; at < first + count; ++at) total += *at;
    return total;
}

kernel void generic_pointers(global const float* in, global float* out) {
    float own[4];
    vstore4(vload4(get_global_id(0) / 4, in), 0, own);
    out[get_global_id(0)] = sum(in, 16) + sum(own, 4);
}
