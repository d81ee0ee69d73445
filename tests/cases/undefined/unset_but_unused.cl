// Work-items past the end read cells that were never set, and store a lane into others, but nothing comes of it.
// case: --global 64 --local 16 --arg n=50 --buffer in=200 --buffer out=200 => clean
kernel void steps(global const float* in, global float* out, int n) {
    local float2 tile[16];
    const int g = get_global_id(0), l = get_local_id(0);
    if (g < n) tile[l].x = in[g];
    barrier(CLK_LOCAL_MEM_FENCE);
    const float step = tile[l].x - tile[max(l - 1, 0)].x;
    if (g < n) out[g] = step;
}
