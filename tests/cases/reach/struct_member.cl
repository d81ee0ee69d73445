// case: --global 8 --buffer out=16 --arg span=hex:0000803f04000000 => clean
// case: --global 8 --buffer out=16 --arg span=hex:0000803f05000000 => unsafe buffer-out-of-bounds
// case: --global 8 --buffer out=16 --arg span=bytes:8 => unproven
typedef struct { float value; int count; } Span;
kernel void fill(global float* out, Span span) {
    if ((int)get_global_id(0) < span.count) out[get_global_id(0)] = span.value;
}
