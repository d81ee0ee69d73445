// launch: --global 4 --buffer out=16 --arg loud=0
kernel void printing(global int* out, int loud) {
    const int i = get_global_id(0);
    if (loud) printf("\"%s\"\t%d%% %f %v2hld\\??\n", "item", -i, 0.5f, (int2)(i));
    out[i] = i;
}
