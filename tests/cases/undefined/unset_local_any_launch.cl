// Bins that are never cleared need no launch to be seen.
// case: -D CLEARS=0 => reports uninitialized-value
// case: -D CLEARS=1 => omits uninitialized-value
kernel void share(read_only image2d_t src, write_only image2d_t dst) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    local int count[16];
    if (CLEARS && get_local_id(0) < 16 && get_local_id(1) == 0) count[get_local_id(0)] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    const int bin = convert_uchar_sat(read_imagef(src, p).y * 255) / 16;
    atomic_inc(&count[bin]);
    barrier(CLK_LOCAL_MEM_FENCE);
    write_imagef(dst, p, count[bin] / 1024.0f);
}
