#include "runtime/layout_probe.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "device/opencl.hpp"
#include "runtime/single_launch.hpp"

namespace pixvet {
namespace {

constexpr const char* probe_name = "pixvet_layout_probe";

/// It writes the struct's size, and then each member's offset and size. It forms addresses and reads none.
std::string probe_text(const std::string& type, const FlatLayout& layout) {
    std::string text = fmt::format(
        "\n\nkernel void {}(global uint* pixvet_out) {{\n"
        "    global const {}* pixvet_s = (global const {}*)pixvet_out;\n"
        "    pixvet_out[0] = sizeof(*pixvet_s);\n",
        probe_name, type, type);
    for (std::size_t i = 0; i < layout.members.size(); ++i)
        text += fmt::format(
            "    pixvet_out[{0}] = (global const char*)&pixvet_s->{2} - (global const char*)pixvet_s;\n"
            "    pixvet_out[{1}] = sizeof(pixvet_s->{2});\n",
            2 * i + 1, 2 * i + 2, layout.members[i].access);
    return text + "}\n";
}

std::vector<cl_uint> run_probe(Runner& runner, const Source& source, std::size_t count) {
    const std::size_t bytes = count * sizeof(cl_uint);
    const ReadyKernel& probe = runner.ready(source, probe_name);
    const CheckedLaunch checked = probe.checker->admit(
        {.arguments = {{"pixvet_out", BufferArgument{static_cast<std::int64_t>(bytes), false, 0}}},
         .range = NDRange{.dimensions = 1, .local = Extent{1, 1, 1}},
         .device = probe.limits});
    const LaunchData made = run_launch(runner, checked, {{"pixvet_out", std::vector<std::byte>(bytes)}});
    std::vector<cl_uint> numbers(count);
    std::memcpy(numbers.data(), made.at("pixvet_out").data(), bytes);
    return numbers;
}

}  // namespace

std::optional<KernelStruct> probe_struct(Runner& runner, ReadyKernel& kernel, const Parameter& parameter) {
    const Program& program = *kernel.program;
    const Signature& signature = kernel.checker->summary().signature;
    const auto argument =
        std::ranges::find_if(program.struct_arguments, [&](const StructArgument& candidate) {
            return candidate.kernel == signature.name && candidate.parameter == parameter.name;
        });
    if (argument == program.struct_arguments.end()) return std::nullopt;

    const FlatLayout specified = flatten(program.structs[argument->layout], program.structs);
    if (!kernel.layouts.contains(parameter.name)) {
        const Source source{.name = signature.where.file,
                            .text = program.resolved + probe_text(argument->spelling, specified),
                            .standard = program.standard,
                            .kernel = probe_name,
                            .is_own = true};
        const std::vector<cl_uint> numbers =
            with_driver([&] { return run_probe(runner, source, 2 * specified.members.size() + 1); });
        FlatLayout& reported = kernel.layouts[parameter.name] = specified;
        reported.bytes = numbers[0];
        for (std::size_t i = 0; i < reported.members.size(); ++i) {
            reported.members[i].offset = numbers[2 * i + 1];
            reported.members[i].bytes = numbers[2 * i + 2];
        }
    }
    return KernelStruct{specified, kernel.layouts[parameter.name], runner.device_info().name};
}

}  // namespace pixvet
