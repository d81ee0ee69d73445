#include "subject.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace pixvet::testing {

Subject::Subject(const Source& source)
    : program_(analyser_.analyse(source)), checker_(program_, program_->kernel(""), analyser_.solver()) {}

std::string filter(std::string_view body, std::string_view more_parameters) {
    return fmt::format(
        "kernel void k(read_only image2d_t src, write_only image2d_t dst{}{}) {{\n"
        "    int2 p = (int2)(get_global_id(0), get_global_id(1));\n"
        "{}}}\n",
        more_parameters.empty() ? "" : ", ", more_parameters, body);
}

std::string guarded_copy(std::string_view more_parameters) {
    return filter(std::string(guard).append(copy), more_parameters);
}

Launch launch_over(Size size, int group_side) {
    const ImageArgument port{size, PixelFormat{}};
    return {
        .arguments = {{"src", port}, {"dst", port}},
        .range = NDRange{.global = {round_up(size.width, group_side), round_up(size.height, group_side), 1},
                         .local = Extent{group_side, group_side, 1}}};
}

ImageArgument& image(Launch& launch, const std::string& name) {
    return std::get<ImageArgument>(launch.arguments.at(name));
}

NumberArgument int_argument(int value) {
    return {NumberType{}, {static_cast<std::uint32_t>(value)}};
}

DeviceLimits small_device() {
    return {.name = "the device",
            .group_items = 256,
            .group_extent = {128, 64, 4},
            .local_bytes = 1024,
            .constant_bytes = 512,
            .constant_arguments = 2,
            .allocation_bytes = 4096,
            .image_size = {200, 100},
            .readable = {PixelFormat{}},
            .writable = {PixelFormat{}}};
}

std::vector<std::string> errors(const Report& report) {
    std::vector<std::string> lines;
    for (const Diagnostic& found : report.diagnostics)
        if (found.severity() == Severity::error)
            lines.push_back(fmt::format("{} [{}]", found.message, to_string(found.rule)));
    return lines;
}

Diagnostic only(const Report& report, Rule rule) {
    if (std::ranges::count(report.diagnostics, rule, &Diagnostic::rule) != 1)
        throw std::logic_error(fmt::format("expected one {} in:\n{}", to_string(rule), text_of(report)));
    return *std::ranges::find(report.diagnostics, rule, &Diagnostic::rule);
}

std::string text_of(const Report& report) {
    std::string text;
    for (const Diagnostic& found : report.diagnostics) text += to_text(found);
    return text;
}

std::string replaced(std::string text, std::string_view old, std::string_view with) {
    return text.replace(text.find(old), old.size(), with);
}

}  // namespace pixvet::testing
