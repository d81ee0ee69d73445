// A shift around the edges moves no two cells to one place.
// case: --global 1920,1080 --buffer in=8294400 --buffer out=8294400 --arg w=1920 --arg h=1080 => clean
kernel void k(global const float* in, global float* out, int w, int h) {
    int x = get_global_id(0), y = get_global_id(1);
    out[(y + h / 2) % h * w + (x + w / 2) % w] = in[y * w + x];
}
