// launch: --global 64 --buffer in=512 --buffer out=16384 --arg bias=-7 --arg small=-3,9
kernel void integers(global const long* in, global long* out, int bias, char2 small) {
    const size_t i = get_global_id(0);
    const long l = in[i];
    const int n = l >> 17;
    const short s = l;
    const ushort us = l >> 8;
    const char c = l >> 24;
    const uchar uc = l >> 40;
    const bool odd = l & 1;
    out += 32 * i;
    out[0] = (ulong)l * (ulong)l + bias;
    out[1] = n / bias + n % 5;
    out[2] = (uint)n / 7u + (uint)n % 9u;
    out[3] = (ushort)((uint)us * us);
    out[4] = s >> (uc & 7);
    out[5] = (uint)n >> uc;
    out[6] = (ulong)l << c;
    out[7] = c * small.x + uc * small.y;
    out[8] = (n < bias) + 2 * ((uint)n < (uint)bias) + 4 * (c >= 0) + 8 * (us <= 30000);
    out[9] = odd ^ (n > 0) ? -1 : 1;
    out[10] = !odd && (s > 0 || c > 0);
    out[11] = ~n ^ (s | 5);
    out[12] = max(n, bias) + (long)max((uint)n, (uint)bias);
    out[13] = abs(c) + abs_diff(s, (short)bias) + hadd(uc, (uchar)200);
    out[14] = mul_hi(n, n + 1u > 5 ? bias : 3) + (long)mul_hi((uint)n, 77777u);
    out[15] = add_sat(c, (char)-100) + sub_sat(us, (ushort)40000);
    out[16] = upsample(s, us) + (long)clz(n) + popcount(uc) + rotate(uc, (uchar)3);
    out[17] = convert_char_sat(n) + convert_uchar_sat(s) + convert_ushort_sat(l);
    out[18] = l < 0 ? LONG_MIN : LONG_MAX;
    char counter = c;
    ushort down = us;
    out[19] = ++counter + --down;
}
