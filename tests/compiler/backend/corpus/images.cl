// launch: --size 9x7 --image ids=9x7:rgba8ui --image signs=9x7:rgba16i --sampler by=normalized,repeat,linear
constant sampler_t edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

float4 around(read_only image2d_t image, sampler_t sampler, int2 p) {
    float4 sum = 0;
    for (int d = -2; d <= 2; d += 4) sum += read_imagef(image, sampler, p + d);
    return sum;
}

kernel void images(image2d_t src, read_only image2d_t ids, read_only image2d_t other,
                   write_only image2d_t dst, write_only image2d_t signs, sampler_t by) {
    const sampler_t border = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR;
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(dst))) return;
    float4 v = around(src, edge, p) + read_imagef(src, border, convert_float2(p) - 0.75f);
    if (get_image_channel_data_type(other) == CLK_UNORM_INT8)
        v += read_imagef(other, by, convert_float2(p) / get_image_height(other));
    write_imagef(dst, p, v / 4);
    write_imagei(signs, p, 100 - convert_int4(read_imageui(ids, p)));
}
