// A barrier orders global memory only with the global fence, and only within its group.
// case: --global 262144 --local 64 --buffer data=1048576 --buffer out=1048576 -D FENCE=CLK_GLOBAL_MEM_FENCE -D FROM=(g^1) => clean
// case: --global 262144 --local 64 --buffer data=1048576 --buffer out=1048576 -D FENCE=CLK_LOCAL_MEM_FENCE -D FROM=(g^1) => unsafe global-race
// case: --global 262144 --local 64 --buffer data=1048576 --buffer out=1048576 -D FENCE=CLK_GLOBAL_MEM_FENCE -D FROM=(g^64) => unsafe global-race
kernel void swap(global int* data, global int* out) {
    const int g = get_global_id(0);
    data[g] = g;
    barrier(FENCE);
    out[g] = data[FROM];  // fault
}
