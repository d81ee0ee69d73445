// A work-item's own cell is no condition that its group shares.
// case: --global 64 --local 16 --buffer data=256 -D CELL=0 => clean
// case: --global 64 --local 16 --buffer data=256 -D CELL=l => unproven
kernel void maybe_wait(global int* data) {
    local int flags[16];
    const int l = get_local_id(0);
    flags[l] = data[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (flags[CELL] == 0) return;
    barrier(CLK_LOCAL_MEM_FENCE);
    data[get_global_id(0)] = 0;
}
