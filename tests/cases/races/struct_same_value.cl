// All the work-items of a group copy one struct.
// case: --global 64 --local 16 --buffer in=64 --buffer o=256 => safe same-value-race
typedef struct {
    float a, b, c;
} P;
kernel void k(global const P* in, global float* o) {
    local P p;
    p = in[get_group_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    o[get_global_id(0)] = p.b;
}
