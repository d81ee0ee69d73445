kernel void erase_hidden(read_only image2d_t src, write_only image2d_t dst) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(dst))) return;
    const float4 v = read_imagef(src, p);
    write_imagef(dst, p, (float4)(v.w > 0 ? v.xyz : (float3)0, v.w));
}
