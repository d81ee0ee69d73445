#include "kernel.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "statement.hpp"

namespace pixvet::property {

bool Kernel::has_data() const {
    return std::ranges::count(objects, Object::data_buffer, &Object::kind) > 0;
}

std::string source_of(const Kernel& kernel) {
    constexpr std::array types{
        "read_only image2d_t",         "write_only image2d_t", "global const float*", "global float*",
        "global const uint* restrict", "local float*",         "local float",         "float"};
    std::vector<std::string> parameters;
    std::string arrays;
    for (const Object& object : kernel.objects) {
        const std::string declaration = fmt::format("{} {}", types[object.kind], object.name);
        if (object.is_argument())
            parameters.push_back(declaration);
        else
            arrays += fmt::format("    {}[{}]{};\n", declaration, object.size[0],
                                  object.is_local() ? "" : " = {0}");
    }
    for (const Scalar& scalar : kernel.scalars)
        parameters.push_back(fmt::format("{} {}", scalar.type.name, scalar.name));
    return fmt::format(
        "kernel void {}({}) {{\n{}    float sum = get_global_id(0) + 4096 * get_global_id(1);\n{}}}\n",
        kernel.name, fmt::join(parameters, ", "), arrays, indented(kernel.body));
}

std::string flags_of(const Kernel& kernel) {
    std::string flags = fmt::format("--global {} --local {} --offset {}", fmt::join(kernel.global, ","),
                                    fmt::join(kernel.local, ","), fmt::join(kernel.offset, ","));
    for (const Object& object : kernel.objects) {
        if (object.is_image())
            flags += fmt::format(" --image {}={}", object.name, fmt::join(object.size, "x"));
        else if (object.is_argument())
            flags += fmt::format(" --buffer {}={}", object.name, object.size[0] * sizeof(float));
    }
    for (const Scalar& scalar : kernel.scalars)
        flags += fmt::format(" --arg {}={}", scalar.name, scalar.value);
    return flags;
}

std::string site_marker(int site) {
    return fmt::format("  // site {}", site);
}

}  // namespace pixvet::property
