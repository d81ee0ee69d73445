#include "graph/kernel_file/arguments.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "check/argument_text.hpp"
#include "graph/kernel_file/implied.hpp"
#include "support/option_text.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

using detail::HostData;
using Items = std::vector<std::string_view>;

constexpr Sampler usual_sampler{.address = Sampler::clamp_to_edge};

/// A comma must be quoted in a chain, so FFmpeg's '|' and blanks separate items too.
Items items_of(std::string_view text) {
    Items items;
    for (const std::string_view piece : split(text, "|,")) {
        if (piece.empty()) throw InputError("an item of this list is missing");
        for (const std::string_view item : split(piece, " \t\r\n"))
            if (!item.empty()) items.push_back(item);
    }
    return items;
}

detail::HostType host_type_of(const NumberType& type) {
    return {to_string(NumberType{type.element, type.is_signed}), to_string(type),
            static_cast<std::size_t>(type.lanes), static_cast<std::size_t>(type.bytes())};
}

/// `items` are the lanes of a whole number of values.
HostData data_of(HostData::Use use, const NumberType& type, const Items& items) {
    HostData data{use, host_type_of(type), items.size() / type.lanes};
    data.bytes.resize(data.count * data.type.bytes);
    const std::size_t lane_bytes = type.element.bits / 8;
    for (std::size_t i = 0; i < items.size(); ++i) {
        const std::uint64_t bits = parse_lane(items[i], type);
        std::memcpy(&data.bytes[i / type.lanes * data.type.bytes + i % type.lanes * lane_bytes], &bits,
                    lane_bytes);
    }
    return data;
}

HostData parse_vector(const NumberType& type, Items items) {
    if (items.size() == 1) items.resize(type.lanes, items[0]);
    if (std::ssize(items) != type.lanes)
        throw InputError(fmt::format("these are {} numbers, but the type {} has {}", items.size(),
                                     to_string(type), type.lanes));
    return data_of(HostData::by_value, type, items);
}

HostData parse_pointer(const Parameter& parameter, const std::string& text) {
    const NumberType type = parameter.element.value_or(NumberType{{8}, false});
    if (parameter.space == Space::local) {
        const auto count = static_cast<std::size_t>(parse_count(text));
        if (count == 0) throw InputError("local memory cannot be empty");
        return {HostData::local_memory, host_type_of(type), count};
    }
    const Items items = items_of(text);
    if (items.size() % type.lanes != 0)
        throw InputError(fmt::format("these are {} numbers, but each {} needs {}", items.size(),
                                     to_string(type), type.lanes));
    return data_of(HostData::read_only_buffer, type, items);
}

FileArgument parse_argument(const Parameter& parameter, const Signature& signature, const std::string& text) {
    if (parameter.kind == Parameter::sampler) return PassValue(adjust_sampler(usual_sampler, items_of(text)));
    if (parameter.kind == Parameter::buffer) return PassValue(parse_pointer(parameter, text));
    if (const std::optional<FileArgument> named = named_value(text, parameter, signature)) return *named;
    return PassValue(parse_vector(parameter.type, items_of(text)));
}

/// What to do about a parameter that no chain can pass; empty for any other.
std::string_view advise_on(const Parameter& parameter) {
    switch (parameter.kind) {
        case Parameter::image:
            return parameter.access == Access::read_write
                       ? "take a read_only input and a write_only output in its place"
                       : "";
        case Parameter::buffer:
            return parameter.element
                       ? ""
                       : "point to numbers or vectors, or pass it from a plugin, which can describe a struct";
        case Parameter::record:
            return "take its members as parameters of their own, or pass it from a plugin";
        case Parameter::other_image:
        case Parameter::other:
            return "a chain passes image2d_t, sampler_t, numbers, vectors, and pointers to those two";
        default: return "";
    }
}

bool is_image(const Parameter& parameter, Access access) {
    return parameter.kind == Parameter::image && parameter.access == access;
}

}  // namespace

void require_passable(const Signature& signature, const GivenValues& given) {
    for (const Parameter& parameter : signature.parameters)
        if (const std::string_view advice = advise_on(parameter); !advice.empty())
            given.reject(fmt::format("a chain cannot pass '{}' ({}:{}), whose type is {}", parameter.name,
                                     parameter.where.file, parameter.where.line, parameter.spelling),
                         advice);
    if (std::ranges::none_of(signature.parameters,
                             [](const Parameter& one) { return is_image(one, Access::write_only); }))
        given.reject(fmt::format("'{}' has no output", signature.name),
                     "give it a write_only image2d_t; only a plugin can pass a picture as a buffer");
}

std::optional<FileArgument> take_argument(const Parameter& parameter, const Signature& signature,
                                          GivenValues& given) {
    if (const std::optional<Word> value = given.parameter(parameter.name))
        return given.read(
            *value, fmt::format("'{}' takes {}", parameter.name, describe_values(parameter)),
            [&](const std::string& text) { return parse_argument(parameter, signature, text); });
    if (parameter.kind == Parameter::sampler) return PassValue(usual_sampler);
    return implied_value(parameter, signature);
}

std::string describe_values(const Parameter& parameter) {
    if (parameter.kind == Parameter::sampler) return "traits such as linear, or normalized|repeat|linear";
    if (parameter.kind == Parameter::buffer && parameter.space == Space::local)
        return "the count of its elements in each work-group";
    if (parameter.kind == Parameter::buffer) return "a list of numbers, such as 1|2|1";
    const NumberType& type = parameter.type;
    std::string range;
    if (!type.element.is_float) {
        const std::uint64_t most = ~std::uint64_t{0} >> (64 - type.element.bits + (type.is_signed ? 1 : 0));
        range =
            fmt::format(" from {} to {}", type.is_signed ? -static_cast<std::int64_t>(most) - 1 : 0, most);
    }
    const char* kind = type.element.is_float ? "number" : "whole number";
    return type.lanes == 1
               ? fmt::format("a {}{}", kind, range)
               : fmt::format("{} {}s{} with '|' between them, or one for all", type.lanes, kind, range);
}

PassValue measured(const Parameter& parameter, SizePart part, Size size) {
    const std::array sides{std::to_string(size.width), std::to_string(size.height)};
    try {
        return data_of(HostData::by_value, parameter.type,
                       part == SizePart::both ? Items{sides[0], sides[1]}
                                              : Items{sides[part == SizePart::width ? 0 : 1]});
    } catch (const InputError& error) {
        throw InputError(fmt::format("'{}' cannot hold the image's size, since {}; give it a wider type",
                                     parameter.name, error.what()));
    }
}

bool is_integer(const Parameter& parameter) {
    return parameter.kind == Parameter::number && parameter.type.lanes == 1 &&
           !parameter.type.element.is_float;
}

std::size_t ffmpeg_parameters(const Signature& signature) {
    const std::vector<Parameter>& all = signature.parameters;
    if (all.empty() || !is_image(all[0], Access::write_only)) return 0;
    if (all.size() < 2 || !is_integer(all[1])) return 1;
    std::size_t count = 2;
    while (count < all.size() && is_image(all[count], Access::read_only)) ++count;
    return count;
}

}  // namespace pixvet
