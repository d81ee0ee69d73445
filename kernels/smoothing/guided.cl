// Straight alpha goes with each of these images, for their means to be weighed by it.

kernel void guided_square(read_only image2d_t src, write_only image2d_t dst, int keeps_alpha) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(dst))) return;
    const float4 v = read_imagef(src, p);
    write_imagef(dst, p, v * (float4)(v.xyz, keeps_alpha ? 1 : v.w));
}

// Fits each window with gain * value + bias, from the means of its values and of their squares.
kernel void guided_fit(read_only image2d_t src, read_only image2d_t mean, read_only image2d_t square,
                       write_only image2d_t gain, write_only image2d_t bias, float eps, int weighs,
                       int keeps_alpha) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(gain))) return;
    const float4 centre = read_imagef(mean, p);
    const float4 variance = fmax(read_imagef(square, p) - centre * centre, 0.0f);
    const float4 flatness = eps / (variance + eps);
    const float alpha = weighs ? read_imagef(src, p).w : 1;
    write_imagef(gain, p, (float4)(1 - flatness.xyz, keeps_alpha ? alpha : 1 - flatness.w));
    write_imagef(bias, p, (float4)(flatness.xyz * centre.xyz, keeps_alpha ? alpha : flatness.w * centre.w));
}

kernel void guided(read_only image2d_t src, read_only image2d_t gain, read_only image2d_t bias,
                   write_only image2d_t dst, int keeps_alpha) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(dst))) return;
    const float4 v = read_imagef(src, p);
    const float4 fitted = read_imagef(gain, p) * v + read_imagef(bias, p);
    write_imagef(dst, p, (float4)(fitted.xyz, keeps_alpha ? v.w : fitted.w));
}
