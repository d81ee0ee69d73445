// `gain` is 1 / (in_white - in_black).
kernel void levels(read_only image2d_t src, write_only image2d_t dst, float in_black, float gain,
                   float exponent, float out_black, float out_white, float4 colours) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(dst))) return;
    const float4 v = read_imagef(src, p);
    const float3 part = exp2(exponent * log2(clamp((v.xyz - in_black) * gain, 0.0f, 1.0f)));
    write_imagef(dst, p, (float4)((out_black + part * (out_white - out_black)) * colours.xyz, v.w));
}
