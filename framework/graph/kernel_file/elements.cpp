#include "graph/kernel_file/elements.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "check/argument_text.hpp"
#include "check/host_declaration.hpp"
#include "check/rules/host_types.hpp"
#include "image/raster.hpp"

namespace pixvet {
namespace {

using detail::HostData;
using detail::HostType;

constexpr std::size_t most_numbers = 1 << 16;

SampleType sample_type_of(const NumberType& type) {
    return find_sample_type(type.element.is_float ? 'f'
                            : type.is_signed      ? 'i'
                                                  : 'u',
                            type.element.bits / 8)
        .value();
}

NumberType parse_plain_type(const std::string& name) {
    const std::size_t digits = std::min(name.find_first_of("12348"), name.size());
    const std::size_t lanes = digits < name.size() ? std::stoul(name.substr(digits)) : 1;
    return number_type_of({name.substr(0, digits), name, lanes}).value();
}

std::optional<Element> element_of_struct(const StructLayout& layout, std::span<const StructLayout> all) {
    if (layout.is_union || layout.members.empty()) return std::nullopt;
    Element whole{{layout.name, layout.name, 1, static_cast<std::size_t>(layout.bytes)}};
    for (const StructMember& member : layout.members) {
        const std::optional<Element> part = member.layout >= 0
                                                ? element_of_struct(all[member.layout], all)
                                                : element_of(parse_plain_type(member.plain_type));
        if (!part) return std::nullopt;
        const std::size_t count = member.bytes / part->host.bytes;
        if (whole.numbers.size() + count * part->numbers.size() > most_numbers) return std::nullopt;
        const std::string path = member.is_anonymous ? "" : "." + member.name;
        for (std::size_t i = 0; i < count; ++i)
            for (const Member& number : part->numbers)
                whole.numbers.push_back(
                    {path + (member.layout >= 0 ? number.path : ""),
                     static_cast<int>(member.offset + i * part->host.bytes + number.offset), number.type});
        const auto offset = static_cast<std::size_t>(member.offset);
        if (member.is_anonymous) {
            for (const detail::HostMember& inner : part->host.members)
                whole.host.members.push_back({inner.name, offset + inner.offset, inner.type});
        } else {
            whole.host.members.push_back(
                {member.name,
                 offset,
                 {part->host.element, member.spelling + extents_of(member), count * part->host.count,
                  static_cast<std::size_t>(member.bytes), part->host.members}});
        }
    }
    return whole;
}

HostData room_for_numbers(HostData::Use use, const Element& element, std::size_t numbers) {
    if (numbers % element.numbers.size() != 0)
        throw InputError(fmt::format("these are {} numbers, but each {} needs {}", numbers,
                                     element.host.spelling, element.numbers.size()));
    HostData data{use, element.host, numbers / element.numbers.size()};
    data.bytes.resize(data.count * data.type.bytes);
    return data;
}

/// Sets the number that is `index` from the first of all the elements.
void set_among(HostData& data, const Element& element, std::size_t index, std::string_view text) {
    const std::size_t count = element.numbers.size();
    set_number(std::span(data.bytes).subspan(index / count * data.type.bytes), element.numbers[index % count],
               text);
}

}  // namespace

SampleType Element::scalar() const {
    const auto is_alike = [&](const Member& number) { return number.type == numbers[0].type; };
    const SampleType type = sample_type_of(numbers[0].type);
    return std::ranges::all_of(numbers, is_alike) && host.bytes % sample_bytes(type) == 0 ? type
                                                                                          : SampleType::u8;
}

Element element_of(const NumberType& type) {
    const NumberType scalar{type.element, type.is_signed};
    Element element{{to_string(scalar), to_string(type), static_cast<std::size_t>(type.lanes),
                     static_cast<std::size_t>(type.bytes())}};
    for (int lane = 0; lane < type.lanes; ++lane)
        element.numbers.push_back({"", lane * scalar.bytes(), scalar});
    return element;
}

std::map<std::string, Element> elements_of(const Program& program, const Signature& signature) {
    std::map<std::string, Element> elements;
    for (const Parameter& parameter : signature.parameters) {
        if (parameter.kind == Parameter::number) elements[parameter.name] = element_of(parameter.type);
        if (parameter.kind == Parameter::buffer)
            elements[parameter.name] = element_of(parameter.element.value_or(NumberType{{8}, false}));
    }
    for (const StructArgument& argument : program.struct_arguments) {
        if (argument.kernel != signature.name) continue;
        elements.erase(argument.parameter);
        if (std::optional<Element> element =
                element_of_struct(program.structs[argument.layout], program.structs))
            elements[argument.parameter] = std::move(*element);
    }
    return elements;
}

void set_number(std::span<std::byte> element, const Member& number, std::string_view text) {
    const std::uint64_t bits = parse_lane(text, number.type);
    std::memcpy(&element[number.offset], &bits, number.type.bytes());
}

HostData data_of(HostData::Use use, const Element& element, std::span<const std::string_view> items) {
    HostData data = room_for_numbers(use, element, items.size());
    for (std::size_t i = 0; i < items.size(); ++i) set_among(data, element, i, items[i]);
    return data;
}

HostData data_of(HostData::Use use, const Element& element, const Value& array) {
    const std::size_t count = array.bytes.size() / sample_bytes(array.type);
    if (count == 0) throw InputError("the array is empty");
    HostData data = room_for_numbers(use, element, count);
    if (array.type == element.scalar() && array.bytes.size() == data.bytes.size()) {
        data.bytes = array.bytes;
        return data;
    }
    // As text, each number meets the same limits as one that is typed.
    with_sample_type(array.type, [&]<class T>(T number) {
        for (std::size_t i = 0; i < count; ++i) {
            std::memcpy(&number, &array.bytes[i * sizeof number], sizeof number);
            set_among(data, element, i,
                      fmt::format(
                          "{}", +static_cast<std::conditional_t<std::is_integral_v<T>, T, double>>(number)));
        }
    });
    return data;
}

}  // namespace pixvet
