#include "device/loop_limit.hpp"

#include <fmt/core.h>

namespace pixvet {
namespace {

constexpr std::string_view probe_text = R"(
kernel void {0}({1}volatile global uint* pixvet_record, uint pixvet_number) {{
    {2}({3});
    uint pixvet_count = 0;
    while (pixvet_count < pixvet_record[1]) ++pixvet_count;
    if (pixvet_count != pixvet_record[1]) atomic_cmpxchg(pixvet_record, 0u, pixvet_number);
}}
)";

std::string parameter_type(const cl::Kernel& kernel, cl_uint index) {
    std::string type = kernel.getArgInfo<CL_KERNEL_ARG_TYPE_NAME>(index);
    switch (kernel.getArgInfo<CL_KERNEL_ARG_ACCESS_QUALIFIER>(index)) {
        case CL_KERNEL_ARG_ACCESS_READ_ONLY: return "read_only " + type;
        case CL_KERNEL_ARG_ACCESS_WRITE_ONLY: return "write_only " + type;
        case CL_KERNEL_ARG_ACCESS_READ_WRITE: return "read_write " + type;
        default: break;
    }
    switch (kernel.getArgInfo<CL_KERNEL_ARG_ADDRESS_QUALIFIER>(index)) {
        case CL_KERNEL_ARG_ADDRESS_GLOBAL: return "global void*";
        case CL_KERNEL_ARG_ADDRESS_CONSTANT: return "constant void*";
        case CL_KERNEL_ARG_ADDRESS_LOCAL: return "local void*";
        default: return type;
    }
}

}  // namespace

std::string probe_name(const std::string& kernel) {
    return "pixvet_probe_" + kernel;
}

std::string with_loop_probes(const std::string& text, cl::Program built) {
    // A function that stayed a call would have a counter of its own.
    std::string probed =
        "#pragma clang attribute push(__attribute__((always_inline)), apply_to = function)\n" + text +
        "\n#pragma clang attribute pop\n";
    std::vector<cl::Kernel> kernels;
    built.createKernels(&kernels);
    for (const cl::Kernel& kernel : kernels) {
        std::string parameters;
        std::string arguments;
        for (cl_uint i = 0; i < kernel.getInfo<CL_KERNEL_NUM_ARGS>(); ++i) {
            parameters += fmt::format("{} pixvet_{}, ", parameter_type(kernel, i), i);
            arguments += fmt::format("{}pixvet_{}", i > 0 ? ", " : "", i);
        }
        const std::string name = kernel.getInfo<CL_KERNEL_FUNCTION_NAME>();
        probed += fmt::format(probe_text, probe_name(name), parameters, name, arguments);
    }
    return probed;
}

}  // namespace pixvet
