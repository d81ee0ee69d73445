// Alpha rises from 0 at the distance `similarity`, by `slope` for each unit further.
kernel void colorkey(read_only image2d_t src, write_only image2d_t dst, float4 key, float similarity,
                     float slope, int is_premultiplied) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(dst))) return;
    const float4 v = read_imagef(src, p);
    const float3 gap = (is_premultiplied && v.w > 0x1p-24f ? v.xyz / v.w : v.xyz) - key.xyz;
    const float apart = sqrt((gap.x * gap.x + gap.y * gap.y + gap.z * gap.z) * (1.0f / 3));
    const float kept = clamp((apart - similarity) * slope, 0.0f, 1.0f);
    write_imagef(dst, p, (float4)(is_premultiplied ? v.xyz * kept : v.xyz, v.w * kept));
}
