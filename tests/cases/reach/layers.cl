// A sampler clamps the layer that it reads. A write has no such help.
// case: --image src=8x4x2 --image dst=8x4x3 --image line=8 => clean
// case: --image src=8x4x2 --image dst=8x4x3 --image line=7 => unsafe read-out-of-bounds
// case: --image src=8x4x2 --image dst=8x4x3 --image line=8 --global 8,4,4 => unsafe write-out-of-bounds
kernel void stack(read_only image2d_array_t src, read_only image1d_t line, write_only image2d_array_t dst) {
    const int4 p = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
    write_imagef(dst, p, read_imagef(src, CLK_ADDRESS_NONE | CLK_FILTER_NEAREST, p) + read_imagef(line, p.x));
}
