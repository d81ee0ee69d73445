// Each work-item has 4x4 cells, which lie a group's width apart.
// case: --global 256,256 --local 16,16 --buffer out=4000000 --arg n=1000 => clean
kernel void k(global float* out, int n) {
    for (int j = 0; j < 4; j++)
        for (int i = 0; i < 4; i++) {
            int x = get_group_id(0) * 64 + i * 16 + get_local_id(0),
                y = get_group_id(1) * 64 + j * 16 + get_local_id(1);
            if (x < n && y < n) out[y * n + x] += 1;
        }
}
