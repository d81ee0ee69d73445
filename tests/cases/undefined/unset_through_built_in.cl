// length() takes in every lane, and cross() only three.
// case: --size 64x48 -D USE=pow(v,2.0f) => reports uninitialized-value
// case: --size 64x48 -D USE=length(v) => reports uninitialized-value
// case: --size 64x48 -D USE=length(v.xyz) => clean
// case: --size 64x48 -D USE=cross(v,v.yzxw) => clean
kernel void shade(read_only image2d_t src, write_only image2d_t dst) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    float4 v;
    v.xyz = read_imagef(src, p).xyz;
    write_imagef(dst, p, (float4)(USE));
}
