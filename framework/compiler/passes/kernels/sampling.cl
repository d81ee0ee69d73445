// The samplers of the OpenCL specification, section 8.2. `sampler` is a constant, so most of this folds away.
// Integer texels pass through as the bits of floats.

// The pixel at `p`, which is inside the image.
float4 stored_texel(int image, int2 p);

#define ADDRESS(sampler) ((sampler)&0x0E)

// `border` is the border colour.
float4 read_at_integers(int image, int2 size, int sampler, float4 border, int2 p) {
    if (ADDRESS(sampler) == CLK_ADDRESS_NONE) return stored_texel(image, p);
    const float4 texel = stored_texel(image, clamp(p, (int2)0, size - 1));
    return ADDRESS(sampler) == CLK_ADDRESS_CLAMP && any((p < 0) | (p >= size)) ? border : texel;
}

float4 read_wrapped(int image, int2 size, int sampler, float4 border, int2 p) {
    if (ADDRESS(sampler) == CLK_ADDRESS_REPEAT) p = p < 0 ? p + size : p >= size ? p - size : p;
    return read_at_integers(image, size, sampler, border, p);
}

// Whatever is farther out than 2^29 is outside the image, and stays so.
int2 whole_part(float2 u) {
    return convert_int2(clamp(floor(u), -0x1p29f, 0x1p29f));
}

float4 read_at_floats(int image, int2 size, int sampler, float4 border, float2 u) {
    if (ADDRESS(sampler) == CLK_ADDRESS_REPEAT) u -= floor(u);
    if (ADDRESS(sampler) == CLK_ADDRESS_MIRRORED_REPEAT) u = fabs(u - 2 * rint(0.5f * u));
    if (sampler & CLK_NORMALIZED_COORDS_TRUE) u *= convert_float2(size);
    if (!(sampler & CLK_FILTER_LINEAR)) return read_wrapped(image, size, sampler, border, whole_part(u));

    // A neighbour of weight 0 may lie outside.
    if (ADDRESS(sampler) == CLK_ADDRESS_NONE) sampler |= CLK_ADDRESS_CLAMP_TO_EDGE;
    u -= 0.5f;
    const int2 p = whole_part(u);
    const float2 part = u - floor(u);
#define AT(x, y) read_wrapped(image, size, sampler, border, p + (int2)(x, y))
    const float4 upper = (1 - part.x) * AT(0, 0) + part.x * AT(1, 0);
    const float4 lower = (1 - part.x) * AT(0, 1) + part.x * AT(1, 1);
    return (1 - part.y) * upper + part.y * lower;
}
