// A wait for one copy does not end another.
// case: --global 16 --local 16 --buffer d=64 --buffer e=64 --buffer o=64 => not-safe
kernel void k(global int* d, global int* e, global int* o) {
    local int t[16];
    t[get_local_id(0)] = get_local_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    event_t a = async_work_group_copy(d, t, 16, 0), b = async_work_group_copy(e, t, 16, 0);
    wait_group_events(1, &a);
    o[get_local_id(0)] = e[15 - get_local_id(0)];
    wait_group_events(1, &b);
}
