// Each index is from 0 to 255, and gets to 255.
// case: --size 8x8 --buffer table=1024 -D INDEX=pow(v*4,0.5f)*127.6f => clean
// case: --size 8x8 --buffer table=1020 -D INDEX=pow(v*4,0.5f)*127.6f => unproven
// case: --size 8x8 --buffer table=1024 -D INDEX=mix(10.0f,255.0f,v) => clean
// case: --size 8x8 --buffer table=1024 -D INDEX=mix(10.0f,255.0f,2*v) => unproven
// case: --size 8x8 --buffer table=1024 -D INDEX=fmod(v*1000,256.0f) => clean
// case: --size 8x8 --buffer table=1024 -D INDEX=fmod(v*1000-2,256.0f) => unproven
// case: --size 8x8 --buffer table=1024 -D INDEX=127*sign(v-0.5f)+128 => clean
// case: --size 8x8 --buffer table=1020 -D INDEX=127*sign(v-0.5f)+128 => unproven
kernel void curve(read_only image2d_t src, write_only image2d_t dst, constant float* table) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    const float v = read_imagef(src, p).x;
    write_imagef(dst, p, table[(int)(INDEX)]);
}
