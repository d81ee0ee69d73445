// A shuffle hands an unset lane on.
// case: --global 64 --buffer out=256 => reports uninitialized-value
kernel void k(global uint* out) {
    int g = get_global_id(0);
    uint4 w;
    w.x = g;
    out[g] = shuffle(w, (uint4)(3)).x;
}
