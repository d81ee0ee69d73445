// An optimiser folds the product of a variable that it knows, and may make anything of it.
// case: --global 1 --buffer out=256 -D SIDE=65536 => reports signed-overflow
// case: --global 1 --buffer out=256 -D SIDE=7 => clean
kernel void mark(global int* out) {
    int side = SIDE;
    out[side * side + 1] = 1;
}
