// Ids on axes that the kernel does not use make no race.
// case: --std CL1.2 => omits global-race
kernel void k(global const float* in, global float* o) {
    local float t[256];
    t[get_local_id(0)] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    o[get_global_id(0)] = t[get_local_size(0) - 1 - get_local_id(0)];
}
