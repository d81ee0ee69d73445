// A compiler may forward a store, so an overflow is followed through an array.
// case: --global 16 --buffer in=64 --buffer out=64 --buffer table=16 -D TYPE=int => reports signed-overflow
// case: --global 16 --buffer in=64 --buffer out=64 --buffer table=16 -D TYPE=uint => clean
kernel void weigh(global const int* in, global int* out, constant int* table) {
    const int g = get_global_id(0);
    int squares[2];
    for (int i = 0; i < 2; ++i) squares[i] = (TYPE)in[g ^ i] * (TYPE)in[g ^ i];
    out[g] = table[clamp(squares[g & 1], 0, 3)];
}
