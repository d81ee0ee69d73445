#include "graph/kernel_file/find_ports.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "check/texel_use.hpp"
#include "graph/kernel_file/arguments.hpp"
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
    const std::vector<Parameter>& parameters = summary.signature.parameters;
    for (int i = 0; i < std::ssize(parameters); ++i) {
        if (!is_integer(parameters[i]) || !is_pitch_name(parameters[i].name)) continue;
        for (const FilePort& port : call.ports)
            if (port.element && !port.is_value())
                if (const std::optional<double> bytes =
                        bytes_per_unit(summary, index_of(summary.signature, port), Op::input,
                                       Input{Input::scalar, i}.packed()))
                    call.pitches.try_emplace(port.name, Pitch{parameters[i].name, *bytes});
    }
}

/// Whether the place of an access depends on it.
bool asks_second_id(const Summary& summary) {
    std::vector<TermId> roots;
    std::ranges::transform(summary.memory_accesses, std::back_inserter(roots), &MemoryAccess::offset);
    for (const ImageAccess& access : summary.image_accesses)
        roots.insert(roots.end(), {access.coord[0], access.coord[1]});
    return std::ranges::any_of(slice(summary.terms, roots, Loops::whole).terms.list,
                               [](const Term& term) { return term.op == Op::work_item && term.value > 0; });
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
    find_pitches(summary, call);
    find_range(summary, call);
}

}  // namespace pixvet
