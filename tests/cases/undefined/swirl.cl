// A length is no greater than its lanes together, so the sum cannot overflow.
// case: --global 640,480 --buffer in=307200 --buffer o=307200 => clean
kernel void k(global const uchar* in, global uchar* o) {
    int x = get_global_id(0), y = get_global_id(1);
    float r = length((float2)(x - 320, y - 240)), a = atan2(y - 240.f, x - 320.f) + r * .01f;
    int u = 320 + (int)(r * cos(a));
    o[y * 640 + x] = in[y * 640 + clamp(u, 0, 639)];
}
