// A flat id is taken apart by quotients and remainders.
// case: --global 1605632 --buffer in=6422528 --buffer out=6422528 --arg C=32 --arg H=224 --arg W=224 => clean
kernel void k(global const float* in, global float* out, int C, int H, int W) {
    int i = get_global_id(0), x = i % W, y = i / W % H, c = i / (W * H);
    out[(y * W + x) * C + c] = in[i];
}
