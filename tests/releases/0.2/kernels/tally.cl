// pixvet: require bytes(values) >= sizeof(T) * count
kernel void scale(global T* values, int count, float gain) {
    const int i = get_global_id(0);
    if (i < count) values[i] *= gain;
}

kernel void tally(global int* bins, global const int* labels, int count) {
    const int i = get_global_id(0);
    if (i < count) atomic_inc(&bins[labels[i]]);
}
