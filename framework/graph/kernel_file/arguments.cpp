#include "graph/kernel_file/arguments.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "check/argument_text.hpp"
#include "graph/kernel_file/implied.hpp"
#include "image/array_file.hpp"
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

/// One value stands for all.
Items all_items(std::string_view text, std::size_t count, std::string_view owner) {
    Items items = items_of(text);
    if (items.size() == 1) items.resize(count, items[0]);
    if (items.size() != count)
        throw InputError(fmt::format("these are {} numbers, but {} has {}", items.size(), owner, count));
    return items;
}

bool is_array_file(const std::string& text) {
    return lower_case(text).ends_with(".npy");
}

HostData parse_table(const Element& element, const std::string& text, const GivenValues& given) {
    return is_array_file(text)
               ? data_of(HostData::read_only_buffer, element, load_array(given.folder() / text))
               : data_of(HostData::read_only_buffer, element, items_of(text));
}

FileArgument parse_argument(const Parameter& parameter, const KernelCall& call, const std::string& text,
                            const GivenValues& given) {
    if (parameter.kind == Parameter::sampler) return PassValue(adjust_sampler(usual_sampler, items_of(text)));
    const Element& element = call.elements.at(parameter.name);
    if (is_local_buffer(parameter)) {
        const auto count = static_cast<std::size_t>(parse_count(text));
        if (count == 0) throw InputError("local memory cannot be empty");
        return PassValue(HostData{HostData::local_memory, element.host, count});
    }
    if (parameter.kind == Parameter::buffer && element.is_struct() && text == "0")
        return PassValue(data_of(HostData::read_only_buffer, element, Items(element.numbers.size(), text)));
    if (parameter.kind == Parameter::buffer) return PassValue(parse_table(element, text, given));
    if (const std::optional<FileArgument> named = named_value(text, parameter, call)) return *named;
    const auto mentions = [&](const char* side) { return text.find(side) != std::string::npos; };
    if (element.numbers.size() == 1 && !element.is_struct() &&
        std::ranges::any_of(std::array{"iw", "ih", "ow", "oh"}, mentions))
        if (SizeRule rule(text, true); rule.is_count()) return rule;
    return PassValue(data_of(HostData::by_value, element,
                             all_items(text, element.numbers.size(), "the type " + element.host.spelling)));
}

/// In the order of their declaration, such as ".gain".
std::vector<std::string> member_paths(const Element& element) {
    std::vector<std::string> paths;
    for (const Member& number : element.numbers)
        if (std::ranges::count(paths, number.path) == 0) paths.push_back(number.path);
    return paths;
}

/// Changes the members that are given by name. Without `whole`, that must be all or none.
std::optional<FileArgument> take_members(const Parameter& parameter, const Element& element,
                                         std::optional<FileArgument> whole, GivenValues& given) {
    HostData data = whole ? std::get<HostData>(std::get<PassValue>(*whole))
                          : HostData{parameter.kind == Parameter::buffer ? HostData::read_only_buffer
                                                                         : HostData::by_value,
                                     element.host, 1, std::vector<std::byte>(element.host.bytes)};
    if (data.count != 1) return whole;
    std::vector<std::string> missing;
    for (const std::string& path : member_paths(element)) {
        const std::string name = parameter.name + path;
        const std::optional<Word> value = given.parameter(name);
        if (!value) {
            missing.push_back(name);
            continue;
        }
        std::vector<Member> numbers = element.numbers;
        std::erase_if(numbers, [&](const Member& number) { return number.path != path; });
        given.read(*value, "put '|' between the numbers of a vector or an array",
                   [&](const std::string& text) {
                       const Items items = all_items(text, numbers.size(), name);
                       for (std::size_t i = 0; i < items.size(); ++i)
                           set_number(data.bytes, numbers[i], items[i]);
                   });
    }
    if (missing.empty() || whole) return PassValue(data);
    if (missing.size() == member_paths(element).size()) return std::nullopt;
    given.reject(
        fmt::format("a value is missing for {}", join_words(missing, "and")),
        fmt::format("add :{}=VALUE, or :{}=0 to make all other members zero", missing[0], parameter.name));
}

/// What to do about a parameter that no chain can pass; empty for any other.
std::string_view advise_on(const Parameter& parameter, const KernelCall& call) {
    if (parameter.kind == Parameter::image && parameter.access == Access::read_write)
        return "take a read_only input and a write_only output in its place";
    if (is_any_of(parameter.kind, Parameter::buffer, Parameter::record) &&
        !call.elements.contains(parameter.name))
        return "a chain passes no union, and no struct of over 65,536 numbers; a plugin can";
    if (is_any_of(parameter.kind, Parameter::other_image, Parameter::other))
        return "a chain passes image2d_t, sampler_t, numbers, vectors, structs and pointers; 'pixvet watch "
               "--record' makes a test of any launch";
    return "";
}

bool is_image(const Parameter& parameter, Access access) {
    return parameter.kind == Parameter::image && parameter.access == access;
}

}  // namespace

void require_passable(const KernelCall& call, const GivenValues& given) {
    for (const Parameter& parameter : call.signature.parameters)
        if (const std::string_view advice = advise_on(parameter, call); !advice.empty())
            given.reject(fmt::format("a chain cannot pass '{}' ({}:{}), whose type is {}", parameter.name,
                                     parameter.where.file, parameter.where.line, parameter.spelling),
                         advice);
}

std::optional<FileArgument> take_argument(const Parameter& parameter, const KernelCall& call,
                                          GivenValues& given) {
    std::optional<FileArgument> argument;
    if (const std::optional<Word> value = given.parameter(parameter.name))
        argument =
            given.read(*value, fmt::format("'{}' takes {}", parameter.name, describe_values(parameter, call)),
                       [&](const std::string& text) { return parse_argument(parameter, call, text, given); });
    if (parameter.kind == Parameter::sampler) return argument.value_or(PassValue(usual_sampler));
    if (const Element& element = call.elements.at(parameter.name);
        element.is_struct() && !is_local_buffer(parameter))
        return take_members(parameter, element, std::move(argument), given);
    return argument ? argument : implied_value(parameter, call);
}

HostData read_table(const Word& value, const Parameter& pointer, const KernelCall& call,
                    const GivenValues& given) {
    return given.read(
        value, fmt::format("'{}' takes {}", pointer.name, describe_values(pointer, call)),
        [&](const std::string& text) { return parse_table(call.elements.at(pointer.name), text, given); });
}

std::string describe_values(const Parameter& parameter, const KernelCall& call) {
    if (parameter.kind == Parameter::sampler) return "traits such as linear, or normalized|repeat|linear";
    if (is_local_buffer(parameter)) return "the count of its elements in each work-group";
    if (const Element& element = call.elements.at(parameter.name); element.is_struct())
        return fmt::format("the {} of its members in order, or each member by name, as in {}{}=VALUE",
                           counted(element.numbers.size(), "number"), parameter.name,
                           element.numbers[0].path);
    if (parameter.kind == Parameter::buffer) return "a list of numbers, such as 1|2|1, or a .npy file";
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
