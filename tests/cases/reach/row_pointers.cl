// An array of pointers to rows.
// case: --global 16 --buffer in=192 --buffer out=64 -D ROWS=3 => clean
// case: --global 16 --buffer in=188 --buffer out=64 -D ROWS=3 => unsafe buffer-out-of-bounds
// case: --global 16 --buffer in=192 --buffer out=64 -D ROWS=2 => not-safe
kernel void column(global const float* in, global float* out) {
    global const float* rows[3];
    for (int i = 0; i < ROWS; ++i) rows[i] = in + 16 * i;
    float sum = 0;
    for (int i = 0; i < 3; ++i) sum += rows[i][get_global_id(0)];
    out[get_global_id(0)] = sum;
}
