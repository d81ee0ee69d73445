// Between sRGB and linear light. `table` has the light of each byte.

kernel void to_linear(read_only image2d_t src, write_only image2d_t dst, global const float* table) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(dst))) return;
    float4 v = read_imagef(src, p);
#if IS_BYTES
    const int3 code = convert_int3(v.xyz * 255 + 0.5f) & 255;
    v.xyz = (float3)(table[code.x], table[code.y], table[code.z]);
#else
    v.xyz = v.xyz <= 0.04045f ? v.xyz * (1 / 12.92f) : powr(fabs(v.xyz + 0.055f) * (1 / 1.055f), 2.4f);
#endif
    write_imagef(dst, p, v);
}

kernel void from_linear(read_only image2d_t src, write_only image2d_t dst) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(dst))) return;
    float4 v = read_imagef(src, p);
    v.xyz = v.xyz <= 0.0031308f ? v.xyz * 12.92f : 1.055f * powr(fabs(v.xyz), 1 / 2.4f) - 0.055f;
    write_imagef(dst, p, v);
}
