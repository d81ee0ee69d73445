// launch: --global 16 --buffer px_0=64 --arg step=0.5 --arg px1_i=3 --arg min=2
float edge(float x) {
    return step(4.0f, x) + min(x, 9.0f);
}

kernel void names(global float* px_0, float step, int px1_i, int min) {
    px_0[get_global_id(0)] = edge(get_global_id(0) * step) + px1_i * min;
}
