// launch: --global 32 --buffer in=2048 --buffer out=16384 --arg gain=1.5,-2,0.25
kernel void vectors(global const int16* in, global int4* out, float3 gain) {
    const size_t i = get_global_id(0);
    const int16 all16 = in[i];
    const int4 a = all16.lo.even;
    const int4 b = all16.sfa31;
    const char16 bytes = as_char16(a);
    const ushort8 words = as_ushort8(b);
    const long2 longs = as_long2(a);
    out += 32 * i;
    out[0] = a < b;
    out[1] = as_uint4(a) < as_uint4(b);
    out[2] = (a > 0 && b > 0) | (!(a & 1) & 8);
    out[3] = a > b ? a : b;
    out[4] = select(a, b, a) + (any(a < 0) ? all(b > 0) : 7) / 8;
    out[5] = a / 3 + (b >> 4) % 11;
    out[6] = as_int4(bytes * bytes.s123456789abcdef0 + (bytes >> (char)2));
    out[7] = as_int4(words * words - (words << (ushort)3));
    out[8] = as_int4(longs / 1000 ^ (longs == longs.yx));
    out[9] = as_int4(bytes > (char)0 ? bytes : ~bytes);
    out[10] = convert_int4(bytes.s0123) + convert_int4(words.hi);
    out[11] = shuffle(a, as_uint4(b)) ^ shuffle2(a, b, (uint4)(7, 0, 5, 2));

    const float3 colour = convert_float3(bytes.s012) * gain;
    const int3 order = colour < colour.zxy;
    out[12] = (int4)(order, 1);
    out[13] = (int4)(as_int3(cross(colour, gain)), as_int(dot(colour, gain)));
    out[14] = (int4)(convert_int3(as_uchar4(a.x).xyz + (uchar3)(200, 100, 3)), 0);
    ((global int3*)out)[15].xz = order.yx;
    out[15].w = 0;
    int4 lanes = a;
    lanes.wy = b.xz;
    lanes.lo >>= 3;
    out[16] = lanes;
}
