enum { TETRAHEDRAL, TRILINEAR };

// `table` has R, G and B of each of size^3 entries, with red changing fastest.
float3 entry_at(global const float* table, int size, int3 cell, int3 corner) {
    const int3 at = cell + corner;
    const int i = 3 * ((at.z * size + at.y) * size + at.x);
    return (float3)(table[i], table[i + 1], table[i + 2]);
}

#define AT(x, y, z) entry_at(table, size, cell, (int3)(x, y, z))
#define ALONG_RED(y, z) ((1 - part.x) * AT(0, y, z) + part.x * AT(1, y, z))
#define ALONG_GREEN(z) ((1 - part.y) * ALONG_RED(0, z) + part.y * ALONG_RED(1, z))

kernel void lut3d(read_only image2d_t src, write_only image2d_t dst, global const float* table, int size,
                  float4 least, float4 gain, int interp) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(dst))) return;
    const float4 v = read_imagef(src, p);
    const float3 place = (v.xyz - least.xyz) * gain.xyz;
    const int3 cell = clamp(convert_int3_sat(place), (int3)0, (int3)(size - 2));
    const float3 part = clamp(place - convert_float3(cell), 0.0f, 1.0f);
    float3 found;
    if (interp == TRILINEAR) {
        found = (1 - part.z) * ALONG_GREEN(0) + part.z * ALONG_GREEN(1);
    } else {
        // From the darkest corner to the lightest, one axis at a time, the furthest first. Where two are
        // equally far, the corner between them has no weight.
        const float high = fmax(part.x, fmax(part.y, part.z));
        const float low = fmin(part.x, fmin(part.y, part.z));
        const float middle = fmax(fmin(part.x, part.y), fmin(fmax(part.x, part.y), part.z));
        found = (1 - high) * AT(0, 0, 0) +
                (high - middle) * AT(part.x == high, part.y == high, part.z == high) +
                (middle - low) * AT(part.x > low, part.y > low, part.z > low) + low * AT(1, 1, 1);
    }
    write_imagef(dst, p, (float4)(found, v.w));
}
