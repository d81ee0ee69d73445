// A 3x3 blur of floats whose rows are a pitch of bytes apart, as a camera or another library hands them over.
typedef struct {
    float centre;
    float side;
} Weights;

kernel void blur(global const float* src, int src_pitch, global float* dst, int dst_pitch, int width, int height,
                 Weights weights) {
    const int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height) return;
    float sum = 0;
    for (int j = -1; j <= 1; ++j) {
        global const float* row = (global const float*)((global const char*)src + clamp(y + j, 0, height - 1) * src_pitch);
        const float across = weights.centre * row[x] + weights.side * (row[max(x - 1, 0)] + row[min(x + 1, width - 1)]);
        sum += (j == 0 ? weights.centre : weights.side) * across;
    }
    ((global float*)((global char*)dst + y * dst_pitch))[x] = sum;
}
