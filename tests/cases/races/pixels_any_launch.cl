// Two work-items write one pixel, for any size.
// case: -D AT=p/2 => reports write-race
// case: -D AT=(p+convert_int2(v.xy*9)) => reports write-race
// case: -D AT=p => omits write-race
kernel void place(read_only image2d_t src, write_only image2d_t dst) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(dst))) return;
    const float4 v = read_imagef(src, p);
    write_imagef(dst, min(AT, get_image_dim(dst) - 1), v);
}
