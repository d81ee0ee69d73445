#pragma once

#include <gmock/gmock.h>

#include <pixvet/opencv.hpp>
#include <pixvet/pixvet.hpp>

#include "driver_calls.hpp"
#include "image/noise.hpp"
#include "testing/chains.hpp"
#include "testing/own_kernels.hpp"

namespace pixvet::testing {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

inline const Engine& engine() {
    static const Engine shared;
    return shared;
}

/// For 8 bits without alpha.
inline Image negative(Image image) {
    for (std::byte& value : image.bytes()) value = ~value;
    return image;
}

inline Image picture(unsigned seed, Size size = {64, 8}) {
    return make_noise({size, Layout::rgb}, seed);
}

/// A filter that copies its input, and that a guard stops at a pixel whose red is over 127.
inline std::string guarded_copy_of_dark_red(OwnKernels& kernels) {
    return kernels.kernel("global const float* table", R"(
        const float4 v = read_imagef(src, s, p);
        write_imagef(dst, p, v * table[(int)(v.x * 2)]);)") +
           ":table=1";
}

inline Image darkened(Image image) {
    for (std::byte& value : image.bytes()) value >>= 1;
    return image;
}

}  // namespace pixvet::testing
