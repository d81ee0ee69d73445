// One of the channels equals the greatest, unless they are NaN. The first iteration sets what the others test.
// case: --size 64x48 -D MAX=fmax => clean
// case: --size 64x48 -D MAX=max => clean
// case: --size 64x48 --pixel rgba32f -D MAX=fmax => reports uninitialized-value
// case: --pixel rgba8 -D MAX=fmax => clean
constant sampler_t edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
kernel void hue(read_only image2d_t src, write_only image2d_t dst) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(dst))) return;
    const float4 v = read_imagef(src, p);
    const float most = MAX(v.x, MAX(v.y, v.z));
    float h, least;
    if (most == v.x) h = v.y - v.z;
    else if (v.y == most) h = 2 + v.z - v.x;
    else if (v.z == most) h = 4 + v.x - v.y;
    if (h < 0) h += 6;
    for (int i = 0; i < 3; ++i) {
        const float near = read_imagef(src, edge, p + (int2)(i, 0)).x;
        if (i == 0 || near < least) least = near;
    }
    write_imagef(dst, p, (float4)(h / 6, least, most, 1));
}
