// A power of a value from 0 to 1 stays there, so the sum cannot overflow.
// case: --size 64x48 --buffer lut=1024 => clean
kernel void k(read_only image2d_t src, write_only image2d_t dst, constant float* lut) {
    const sampler_t s = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    float v = pow(read_imagef(src, s, p).x, 2.2f) * 255;
    int i = (int)v;
    write_imagef(dst, p, mix(lut[clamp(i, 0, 255)], lut[clamp(i + 1, 0, 255)], v - i));
}
