// A helper is called with an unset value, although it then leaves that alone.
// case: --global 64 --arg n=50 --buffer in=200 --buffer out=256 => unproven
// case: --global 64 --arg n=64 --buffer in=256 --buffer out=256 => clean
float or_zero(float v, bool is_there) { return is_there ? v : 0; }
kernel void pad(global const float* in, global float* out, int n) {
    const int g = get_global_id(0);
    float v;
    if (g < n) v = in[g];
    out[g] = or_zero(v, g < n);
}
