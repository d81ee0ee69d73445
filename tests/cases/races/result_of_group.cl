// All the work-items of a group may store its result, but not each its own.
// case: --global 262144 --local 16 --buffer in=1048576 --buffer out=65536 -D CELL=0 => safe same-value-race
// case: --global 64 --local 16 --buffer in=256 --buffer out=16 -D CELL=0 => safe same-value-race
// case: --global 64 --local 16 --buffer in=256 --buffer out=16 -D CELL=l => unsafe global-race
kernel void first(global const float* in, global float* out) {
    local float tile[16];
    const int l = get_local_id(0);
    tile[l] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_group_id(0)] = 2 * tile[CELL];  // fault
}
