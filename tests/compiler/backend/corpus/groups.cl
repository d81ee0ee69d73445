// launch: --global 64 --local 16 --buffer in=256 --buffer out=256 --buffer scratch=64 --buffer totals=16
__attribute__((reqd_work_group_size(16, 1, 1))) kernel void groups(global const int* in, global int* out,
                                                                   local int* scratch,
                                                                   volatile global int* totals) {
    local int tile[16];
    local uint most;
    const size_t me = get_local_id(0);
    if (me == 0) most = 0;
    scratch[me] = in[get_global_id(0)] >> 8;
    tile[15 - me] = me;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_max(&most, scratch[me]);
    atomic_min(totals, scratch[me]);
    atomic_add(totals + 1, tile[me]);
    for (size_t step = 8; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        if (me < step) scratch[me] += scratch[me + step];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = scratch[0] ^ most ^ totals[3];
}
