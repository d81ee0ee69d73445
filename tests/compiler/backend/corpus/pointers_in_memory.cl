// launch: --global 32 --buffer a=128 --buffer b=128 --buffer out=128
kernel void pointers_in_memory(global const int* a, global const int* b, global int* out) {
    const int i = get_global_id(0);
    global const int* rows[3] = {a, b + 1, 0};
    global const int* row = rows[i % 3];
    out[i] = row ? row[i / 2] : -1;
}
