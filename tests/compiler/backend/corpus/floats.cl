// launch: --global 64 --buffer in=256 --buffer out=8192 --buffer halves=512
kernel void reals(global const short2* in, global float* out, global half* halves) {
    const size_t i = get_global_id(0);
    const float x = in[i].x / 64.0f;
    const float y = in[i].y / 128.0f;
    const float maybe = i % 3 ? x : NAN;
    out += 32 * i;
    out[0] = x * y + 0.1f;
    out[1] = -x * 1e-30f - y * 3e30f;
    out[2] = (maybe < y) + 2 * !(maybe >= y) + 4 * (maybe != maybe) + 8 * (maybe == x);
    out[3] = i % 2 ? -0.0f : -INFINITY;
    out[4] = (int)x + (uchar)fabs(y / 2) + (char)(y / 4) + (long)x + (uint)fabs(x);
    out[5] = (uint)in[i].x;
    out[6] = (float)(x > 0) + (char)in[i].y;
    float whole;
    int exponent;
    out[7] = fract(x, &whole) + frexp(y, &exponent);
    out[8] = whole + exponent;
    out[9] = sincos(x, out + 10);
    out[11] = ldexp(x, -3) + pown(y, -2) + clamp(x, -1.0f, 1.0f) + mix(x, y, 0.25f);
    out[12] = convert_int_rte(x) + convert_uchar_sat_rtp(y) + isnan(maybe) + signbit(x);
    vstore_half4_rtz((float4)(x, y, 0x1p-20f, 1), i, halves);
    out[13] = vload_half(4 * i + 1, halves);
    vstore3(vloada_half3(i, halves), 5, out);
    out[18] = FLT_MAX;
    out[19] = FLT_MIN;
}
