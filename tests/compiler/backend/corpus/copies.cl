// launch: --global 32 --local 8 --buffer in=1024 --buffer out=256
kernel void copies(global const short4* in, global short4* out) {
    local short4 rows[3][8];
    const size_t first = 8 * get_group_id(0);
    event_t chained = 0;
    for (int row = 0; row < 2; ++row)
        chained = async_work_group_copy(rows[row], in + first + 32 * row, 8, chained);
    event_t both[2] = {chained, async_work_group_strided_copy(rows[2], in + first, 8, 3, 0)};
    wait_group_events(2, both);
    const size_t me = get_local_id(0);
    rows[0][me] ^= rows[1][me] ^ rows[2][7 - me];
    barrier(CLK_LOCAL_MEM_FENCE);
    event_t written = async_work_group_copy(out + first, rows[0], 8, 0);
    wait_group_events(1, &written);
}
