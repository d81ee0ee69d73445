#include "testing/own_kernels.hpp"

#include <fmt/core.h>

namespace pixvet::testing {

std::string OwnKernels::file_with(const std::string& source) {
    return "kernel=file=" +
           folder_.write(fmt::format("k{}.cl", files_++), "#line 1 \"k.cl\"\n" + source).string();
}

std::string OwnKernels::kernel(const std::string& more, const std::string& body) {
    return file_with(
        "constant sampler_t s = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;\n"
        "kernel void k(read_only image2d_t src, write_only image2d_t dst" +
        (more.empty() ? "" : ", " + more) +
        ") {\nconst int2 p = (int2)(get_global_id(0), get_global_id(1));\n"
        "if (any(p >= get_image_dim(dst))) return;\n" +
        body + "\n}\n");
}

}  // namespace pixvet::testing
