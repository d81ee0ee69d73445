// Groups copy their tiles out to places that overlap.
// case: --global 64 --local 16 --buffer out=256 --arg step=16 => clean
// case: --global 64 --local 16 --buffer out=256 --arg step=15 => unsafe global-race
kernel void spill(global int* out, int step) {
    local int tile[16];
    tile[get_local_id(0)] = get_global_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    event_t done = async_work_group_copy(out + get_group_id(0) * step, tile, 16, 0);  // fault
    wait_group_events(1, &done);
}
