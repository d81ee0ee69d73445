// A loop is endless by its launch, by one work-item's start, or by its types. One that data ends is not.
// case: --global 16 --buffer out=64 --arg step=0 -D "LOOP=(int i = g; i < 64; i += step)" => unsafe endless-loop
// case: --global 16 --buffer out=64 --arg step=2 -D "LOOP=(int i = g; i < 64; i += step)" => clean
// case: --global 16 --buffer out=64 --arg step=2 -D "LOOP=(int i = g; i < 64; i *= step)" => unsafe endless-loop
// case: --buffer out=64 -D "LOOP=(uint i = 9; i >= 0; --i)" => unsafe endless-loop
// case: --global 16 --buffer out=64 --arg step=2 -D "LOOP=(uint i = 0; i != 7; i += 2)" => unsafe endless-loop
// case: --global 16 --buffer out=64 --arg step=2 -D "LOOP=(uint i = out[g]; i > 0; i /= 2)" => clean
// case: --global 16 --buffer out=64 --arg step=2 -D "LOOP=(;;) if (++n > 5) break; else" => clean
kernel void count(global uint* out, int step) {
    const int g = get_global_id(0);
    (void)step;
    uint n = 0;
    for LOOP ++n;  // fault
    out[g] = n;
}
