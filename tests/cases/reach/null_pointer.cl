// case: --global 8 --buffer out=32 --arg wanted=1 => clean
// case: --global 8 --buffer out=32 --arg wanted=0 => reports buffer-out-of-bounds
kernel void maybe(global int* out, int wanted) {
    global int* to = 0;
    if (wanted) to = out;
    to[get_global_id(0)] = 1;
}
