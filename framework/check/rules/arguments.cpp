// argument-mismatch, struct-layout, port-access and image-aliased (A 5.9.2).

#include <fmt/core.h>

#include <algorithm>

#include "check/proof/prover.hpp"
#include "check/rules/launch_rules.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

std::string describe_argument(const Argument& argument) {
    if (const auto* number = std::get_if<NumberArgument>(&argument))
        return "a value of type " + to_string(number->type);
    if (std::holds_alternative<Sampler>(argument)) return "a sampler";
    if (std::holds_alternative<UnsetArgument>(argument)) return "nothing";
    if (const auto* value = std::get_if<StructValue>(&argument))
        return fmt::format("a struct or another value of {} bytes", value->bytes.size());
    if (const auto* image = std::get_if<ImageArgument>(&argument))
        return image->depth ? "an image with three axes" : "an image2d_t";
    return "a buffer";
}

bool suits(const Argument& argument, const Parameter& parameter) {
    switch (parameter.kind) {
        case Parameter::image:
        case Parameter::other_image: {
            const auto* image = std::get_if<ImageArgument>(&argument);
            return image != nullptr && (!image->size || image->depth.has_value() == (parameter.axes == 3));
        }
        case Parameter::sampler: return std::holds_alternative<Sampler>(argument);
        case Parameter::buffer: return std::holds_alternative<BufferArgument>(argument);
        case Parameter::record: return std::holds_alternative<StructValue>(argument);
        case Parameter::number:
            return std::holds_alternative<NumberArgument>(argument) &&
                   std::get<NumberArgument>(argument).type == parameter.type;
        default: return false;
    }
}

void check_port(const Signature& signature, const Parameter& port, const Launch& launch,
                std::vector<Diagnostic>& found) {
    const ImageArgument& image = *launch.find<ImageArgument>(port.name);
    if (image.allowed != Access::read_write && image.allowed != port.access)
        found.push_back({Rule::port_access, port.where,
                         fmt::format("'{}' is {} in the kernel, but {} on the host", port.name,
                                     to_string(port.access), to_string(image.allowed)),
                         fmt::format("qualify it {}, or bind a {} image", to_string(image.allowed),
                                     to_string(port.access))});
    if (port.access == Access::read_only || !image.memory) return;
    for (const Parameter& other : signature.parameters) {
        const auto* twin = launch.find<ImageArgument>(other.name);
        if (&other == &port || other.access == Access::write_only || twin == nullptr ||
            twin->memory != image.memory)
            continue;
        found.push_back({Rule::image_aliased, port.where,
                         fmt::format("one image is bound to '{}' for reading and to '{}' for writing",
                                     other.name, port.name),
                         "write to a second image, and swap the two between launches"});
    }
}

void check_buffer_writes(const Summary& summary, const Launch& launch, std::vector<Diagnostic>& found) {
    std::optional<Prover> prover;
    const auto is_reached = [&](const Site& site) {
        if (!launch.range || std::ranges::min(launch.range->global) < 1) return true;
        if (!prover) prover.emplace(summary.terms, summary.signature, launch);
        return !prover->refutes(site.reach, prover->all_items());
    };
    for (const MemoryAccess& access : summary.memory_accesses) {
        const MemoryObject& object = summary.objects[access.object];
        if (!access.writes || object.parameter < 0) continue;
        const auto* buffer = launch.find<BufferArgument>(summary.signature.parameters[object.parameter].name);
        if (buffer != nullptr && buffer->read_only && is_reached(access.site))
            found.push_back({Rule::port_access, access.site.where,
                             fmt::format("'{}' is written, but is read-only on the host", object.name),
                             "write to an output or a temporary"});
    }
}

}  // namespace

void check_arguments(const Summary& summary, const Launch& launch, std::vector<Diagnostic>& found) {
    const Signature& signature = summary.signature;
    std::vector<std::string> names;
    for (const Parameter& parameter : signature.parameters) {
        names.push_back(parameter.name);
        const auto given = launch.arguments.find(parameter.name);
        if (given == launch.arguments.end()) {
            if (launch.complete)
                found.push_back({Rule::argument_mismatch, parameter.where,
                                 fmt::format("the host passes nothing for '{}'", parameter.name),
                                 fmt::format("pass a {} of that name, or remove it from the kernel",
                                             parameter.spelling)});
        } else if (!suits(given->second, parameter)) {
            found.push_back({Rule::argument_mismatch, parameter.where,
                             fmt::format("'{}' has type {}, but the host passes {}", parameter.name,
                                         parameter.spelling, describe_argument(given->second)),
                             fmt::format("pass a {}, or change the parameter's type", parameter.spelling)});
        } else if (parameter.is_image()) {
            check_port(signature, parameter, launch, found);
        }
    }
    for (const auto& [name, argument] : launch.arguments)
        if (signature.find(name) == nullptr)
            found.push_back(
                {Rule::argument_mismatch, signature.where,
                 fmt::format("the host passes '{}', but '{}' has no such parameter", name, signature.name),
                 suggest(name, names, "parameters")});
    if (std::ranges::count(found, Rule::argument_mismatch, &Diagnostic::rule) == 0)
        check_buffer_writes(summary, launch, found);
}

void check_struct_sizes(const Program& program, const Signature& signature, const Launch& launch,
                        std::vector<Diagnostic>& found) {
    for (const StructArgument& argument : program.struct_arguments) {
        const auto* value = launch.find<StructValue>(argument.parameter);
        const StructLayout& layout = program.structs[argument.layout];
        if (argument.kernel != signature.name || !argument.by_value || value == nullptr ||
            std::ssize(value->bytes) == layout.bytes)
            continue;
        found.push_back({Rule::struct_layout, signature.find(argument.parameter)->where,
                         fmt::format("the struct of '{}' has {} bytes on the host, and {} on the device",
                                     argument.parameter, value->bytes.size(), layout.bytes),
                         "declare it on the host as 'pixvet check --layout' does"});
    }
}

}  // namespace pixvet
