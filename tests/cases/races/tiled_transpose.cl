// A coordinate is put together from two axes' ids, and then guarded.
// case: --global 1920,1088 --local 16,16 --buffer in=8294400 --buffer out=8294400 --arg w=1920 --arg h=1080 => clean
kernel void k(global const float* in, global float* out, int w, int h) {
    local float t[16][17];
    int x = get_global_id(0), y = get_global_id(1), lx = get_local_id(0), ly = get_local_id(1);
    if (x < w && y < h) t[ly][lx] = in[y * w + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    x = get_group_id(1) * 16 + lx;
    y = get_group_id(0) * 16 + ly;
    if (x < h && y < w) out[y * h + x] = t[lx][ly];
}
