// An offset advances by the pitch, in a loop that counts rows.
// case: --global 1920,270 --buffer out=8294400 --arg cols=1920 --arg rows=1080 --arg st=7680 => clean
kernel void k(global uchar* out, int st, int rows, int cols) {
    int x = get_global_id(0), y0 = get_global_id(1) * 4;
    if (x < cols) {
        int i = mad24(y0, st, x * 4);
        for (int y = y0, y1 = min(rows, y0 + 4); y < y1; ++y, i += st) *(global float*)(out + i) = x;
    }
}
