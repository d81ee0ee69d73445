// A work-item writes to the buffer that its group is still copying from.
// case: --global 64 --local 16 --buffer data=256 -D WAITS_FIRST=1 => clean
// case: --global 64 --local 16 --buffer data=256 -D WAITS_FIRST=0 => unsafe global-race
kernel void reverse(global int* data) {
    local int tile[16];
    event_t done = async_work_group_copy(tile, data + get_group_id(0) * 16, 16, 0);
#if !WAITS_FIRST
    data[get_global_id(0)] = 0;  // fault
#endif
    wait_group_events(1, &done);
    data[get_global_id(0)] = tile[15 - get_local_id(0)];
}
