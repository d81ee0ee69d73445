#include <pixvet/border.h>

float4 weighted(read_only image2d_t src, int2 p, constant float* across, int columns, constant float* down,
                int rows, int border, float4 black) {
    float4 sum = -0.0f;
    for (int j = 0; j < rows; ++j) {
        float4 line = -0.0f;
        for (int i = 0; i < columns; ++i)
            if (across[i] != 0)
                line +=
                    across[i] * read_bordered(src, p + (int2)(i - columns / 2, j - rows / 2), border, black);
        if (down[j] != 0) sum += down[j] * line;
    }
    return sum;
}

// The absolute value of a separable sum, or the hypotenuse of that and of the one with the axes exchanged.
kernel void slope(read_only image2d_t src, write_only image2d_t dst, constant float* across, int columns,
                  constant float* down, int rows, int is_magnitude, int keeps_alpha, int border,
                  float4 black) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(dst))) return;
    const float4 first = weighted(src, p, across, columns, down, rows, border, black);
    const float4 size = is_magnitude
                            ? hypot(first, weighted(src, p, down, rows, across, columns, border, black))
                            : fabs(first);
    write_imagef(dst, p, (float4)(size.xyz, keeps_alpha ? read_imagef(src, p).w : size.w));
}
