// What a built-in makes of different arguments is not one value.
// case: --global 64 --buffer in=1024 --buffer out=256 -D V=length(in[g]) => unsafe global-race
// case: --global 64 --buffer in=1024 --buffer out=256 -D V=hypot(in[g].x,1.f) => unsafe global-race
// case: --global 64 --buffer in=1024 --buffer out=256 -D V=popcount(g) => unsafe global-race
// case: --global 64 --buffer in=1024 --buffer out=256 -D V=shuffle(in[g],(uint4)(1)).x => unsafe global-race
kernel void k(global const float4* in, global float* out) {
    int g = get_global_id(0);
    out[0] = V;
}
