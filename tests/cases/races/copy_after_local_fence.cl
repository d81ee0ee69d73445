// A copy sees a write to global memory only after a global fence.
// case: --global 64 --local 16 --buffer d=256 --buffer o=256 => not-safe
kernel void k(global int* d, global int* o) {
    local int t[16];
    d[get_global_id(0)] = get_global_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    event_t e = async_work_group_copy(t, d + get_group_id(0) * 16, 16, 0);
    wait_group_events(1, &e);
    o[get_global_id(0)] = t[15 - get_local_id(0)];
}
