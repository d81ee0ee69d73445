// Unless a value `may_exceed` 1, the logarithm's error shrinks with the result, and powr is not needed.
kernel void gamma_curve(read_only image2d_t src, write_only image2d_t dst, float exponent, int may_exceed) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(dst))) return;
    const float4 v = read_imagef(src, p);
    const float3 curved = may_exceed ? powr(fmax(v.xyz, 0.0f), exponent) : exp2(exponent * log2(v.xyz));
    write_imagef(dst, p, (float4)(curved, v.w));
}
