// If it `spreads`, gray becomes all three colours.
kernel void flatten(read_only image2d_t src, write_only image2d_t dst, float4 background, int weighs,
                    int spreads) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(dst))) return;
    const float4 v = read_imagef(src, p);
    const float3 colour = spreads ? v.xxx : v.xyz;
    write_imagef(dst, p, (float4)((weighs ? v.w : 1) * colour + (1 - v.w) * background.xyz, 1));
}
