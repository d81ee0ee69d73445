#include "graph/kernel_file/find_ports.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "check/texel_use.hpp"
#include "graph/kernel_file/arguments.hpp"
#include "graph/kernel_file/indexing.hpp"
#include "image/raster.hpp"

namespace pixvet {
namespace {

void take_format(GivenValues& given, const std::string& name, FormatChoice& choice) {
    if (const std::optional<Word> format = given.option(name))
        choice = given.read(*format,
                            "write r, ra, rgb or rgba, and then a depth such as 8, 16, 32f, 16f, 16i or 32ui",
                            [&](const std::string& text) { return with_format(choice, text); });
}

void take_size(GivenValues& given, const std::string& name, bool may_be_count,
               std::optional<SizeRule>& rule) {
    if (const std::optional<Word> size = given.option(name))
        rule = given.read(*size, "write such as 640x480 or iw/2xih/2, where iw and ih are the input's sides",
                          [&](const std::string& text) {
                              const SizeRule read(text, false);
                              if (read.is_count() && !may_be_count)
                                  throw InputError(fmt::format("'{}' is no size", text));
                              return read;
                          });
}

FilePort image_port(const Summary& summary, const Parameter& image, int index) {
    FilePort port{image.name, image.access == Access::read_only, image.access != Access::read_only};
    if (std::ranges::count(summary.image_accesses, index, &ImageAccess::port) > 0)
        port.texel = texel_used(summary, image.name);
    return port;
}

/// One that is neither read nor written is no port.
FilePort pointer_port(const Summary& summary, const Parameter& pointer, int index, const KernelCall& call,
                      GivenValues& given) {
    const auto [reads, writes] = pointer_use(summary, index);
    FilePort port{.name = pointer.name, .is_output = writes, .element = call.elements.at(pointer.name)};
    if (!writes) {
        port.is_input = reads && !given.has_parameter(pointer.name);
    } else if (const std::optional<Word> value = given.parameter(pointer.name)) {
        port.is_input = value->text == "input";
        if (!port.is_input) port.initial = read_table(*value, pointer, call, given);
    }
    return port;
}

/// Images, then global pointers, then constant ones. Those are inputs only as far as labels reach.
std::vector<FilePort> ports_in_order(const Summary& summary, const KernelCall& call, GivenValues& given) {
    const std::vector<Parameter>& parameters = summary.signature.parameters;
    std::vector<FilePort> ports;
    for (int i = 0; i < std::ssize(parameters); ++i)
        if (parameters[i].kind == Parameter::image) ports.push_back(image_port(summary, parameters[i], i));
    for (const Space space : {Space::global, Space::constant}) {
        for (int i = 0; i < std::ssize(parameters); ++i) {
            if (parameters[i].kind != Parameter::buffer || parameters[i].space != space) continue;
            if (space == Space::constant &&
                std::cmp_greater_equal(std::ranges::count(ports, true, &FilePort::is_input),
                                       given.input_labels()))
                continue;
            if (FilePort port = pointer_port(summary, parameters[i], i, call, given);
                port.is_input || port.is_output)
                ports.push_back(std::move(port));
        }
    }
    return ports;
}

int index_of(const Signature& signature, const FilePort& port) {
    return static_cast<int>(signature.find(port.name) - signature.parameters.data());
}

void find_pitches(const Summary& summary, KernelCall& call) {
    for (const FilePort& port : call.ports) {
        if (!port.element || port.is_value()) continue;
        const int pointer = index_of(summary.signature, port);
        const std::optional<int> pitch = find_pitch(summary, pointer);
        if (!pitch) continue;
        if (const auto bytes =
                bytes_per_unit(summary, pointer, Op::input, Input{Input::scalar, *pitch}.packed()))
            call.pitches[port.name] = {
                summary.signature.parameters[*pitch].name, *bytes,
                bytes_per_unit(summary, pointer, Op::work_item, 0).value_or(0),
                bytes_per_unit(summary, pointer, Op::work_item, 1, *pitch).value_or(0)};
    }
}

/// Scalars that are written at the pace at which the input's are read have the channels that those have.
void follow_stated_layout(const Summary& summary, KernelCall& call) {
    const auto pace = [&](const FilePort& port) {
        const bool is_scalar =
            port.element && port.element->step() == 1 && !port.is_value() &&
            port.format.depth.value_or(depth_of(port.element->scalar())) == depth_of(port.element->scalar());
        return is_scalar ? bytes_per_unit(summary, index_of(summary.signature, port), Op::work_item, 0)
                                   .value_or(0) /
                               sample_bytes(port.element->scalar())
                         : 0;
    };
    const auto input = std::ranges::find_if(call.ports, &FilePort::is_input);
    if (input == call.ports.end() || !input->format.layout || pace(*input) == 0) return;
    for (FilePort& port : call.ports)
        if (port.is_output && !port.format.layout && !port.size && pace(port) == pace(*input))
            port.format.layout = input->format.layout;
}

/// A kernel on buffers that never asks for a second id has a range of one dimension.
void find_range(const Summary& summary, KernelCall& call) {
    auto first = std::ranges::find_if(
        call.ports, [](const FilePort& port) { return port.is_output && !port.is_value(); });
    if (first == call.ports.end()) first = call.ports.begin();
    if (!first->element || asks_second_id(summary)) return;
    if (!first->is_value())
        call.bytes_per_item = bytes_per_unit(summary, index_of(summary.signature, *first), Op::work_item, 0);
    if (!call.bytes_per_item) call.items.emplace("ow*oh", true);
}

}  // namespace

void take_ports(const Summary& summary, KernelCall& call, GivenValues& given) {
    std::vector<FilePort>& ports = call.ports = ports_in_order(summary, call, given);
    if (std::ranges::none_of(ports, &FilePort::is_output))
        given.reject(fmt::format("'{}' has no output", call.signature.name),
                     "have it write a write_only image2d_t, or through a global pointer");
    // A parameter has the first claim to the plain name of an option.
    const auto option = [&](const std::string& name) {
        return call.signature.find(name) == nullptr || given.has_parameter("arg." + name) ? name
                                                                                          : "opt." + name;
    };
    FilePort usual;
    take_size(
        given, option("size"),
        std::ranges::all_of(ports, [](const FilePort& port) { return !port.is_output || port.element; }),
        usual.size);
    take_format(given, option("format"), usual.format);
    for (FilePort& port : ports) {
        if (port.is_output) {
            port.format = usual.format;
            if (!port.is_input) port.size = usual.size;
            take_size(given, port.name + ".size", port.element.has_value(), port.size);
        }
        take_format(given, port.name + ".format", port.format);
        if (port.is_value()) port.format = {};
    }
    // A kernel that reads nothing else works in place.
    const bool has_input = std::ranges::any_of(ports, &FilePort::is_input);
    for (FilePort& port : ports) {
        if (!port.element || !port.is_output) continue;
        if (port.is_input && port.size)
            given.reject(fmt::format("'{}' is changed in place, so it has its input's size", port.name),
                         "leave its size out");
        if (port.is_input || port.size) continue;
        port.is_input =
            !has_input && !port.initial && pointer_use(summary, index_of(call.signature, port)).reads;
        if (!port.is_input && !has_white(port.element->scalar()) && !port.format.depth &&
            !port.format.numbers)
            given.reject(
                fmt::format("'{}' writes '{}', whose size is not known", call.signature.name, port.name),
                fmt::format("add :{0}.size=256 for a list, :{0}.size=1 for one number, or :{0}.size=iwxih",
                            port.name));
    }
    std::ranges::stable_partition(ports, std::not_fn(&FilePort::is_value));
    follow_stated_layout(summary, call);
    find_pitches(summary, call);
    find_range(summary, call);
}

}  // namespace pixvet
