#include "compiler/backend/spelling.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <pixvet/error.hpp>

#include "check/launch.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

template <class Float>
std::string finite_literal(Float value, std::string_view suffix) {
    std::string text = fmt::format("{}", value);
    if (text.find_first_of(".e") == std::string::npos) text += ".0";
    text += suffix;
    return std::signbit(value) ? '(' + text + ')' : text;
}

/// From Clang's name for it, such as "image2d_ro".
std::string opaque_type(std::string_view name) {
    if (name == "sampler" || name == "event") return fmt::format("{}_t", name);
    if (!name.starts_with("image")) unwritable(fmt::format("the type '{}_t'", name));
    const char* access = name.ends_with("ro")   ? "read_only"
                         : name.ends_with("wo") ? "write_only"
                                                : "read_write";
    return fmt::format("{} {}_t", access, name.substr(0, name.rfind('_')));
}

BuiltIn::Argument parse_argument(std::string_view text, std::string_view function) {
    BuiltIn::Argument argument;
    std::string qualifiers;
    for (const std::string_view word : split(text, " *")) {
        if (word == "const" || word == "volatile") {
            qualifiers += fmt::format("{} ", word);
        } else if (word.starts_with("ocl_")) {
            argument = {BuiltIn::Argument::opaque, opaque_type(word.substr(4))};
        } else if (word.starts_with("vector[")) {
            argument.type += word.substr(7, word.size() - 8);
        } else if (!word.starts_with("AS")) {
            argument.type += word == "unsigned" ? "u" : word;
        }
    }
    if (argument.kind == BuiltIn::Argument::number && !is_number_type(argument.type))
        unwritable(fmt::format("the call of '{}' with an argument of type '{}'", function, text));
    if (text.ends_with('*')) return {BuiltIn::Argument::pointer, qualifiers + argument.type};
    return argument;
}

}  // namespace

void unwritable(std::string_view construct) {
    throw InputError(fmt::format("cannot write {} as OpenCL C 1.2", construct));
}

std::string_view space_name(unsigned space) {
    switch (space) {
        case private_space: return "private";
        case global_space: return "global";
        case constant_space: return "constant";
        case local_space: return "local";
        default: unwritable("a generic pointer whose address space is not known");
    }
}

std::string_view word_type(std::uint64_t bytes) {
    return std::array{"uchar", "ushort", "uint", "ulong", "uint4", "uint8", "uint16", "ulong16"}.at(
        std::countr_zero(bytes));
}

std::uint64_t word_bytes(std::uint64_t bytes, std::uint64_t alignment) {
    constexpr std::uint64_t widest = 128;
    return std::uint64_t{1} << std::countr_zero(bytes | alignment | widest);
}

bool is_number_type(std::string_view name) {
    constexpr std::array<std::string_view, 11> scalars{"char", "uchar", "short", "ushort", "int",   "uint",
                                                       "long", "ulong", "half",  "float",  "double"};
    constexpr std::array<std::string_view, 6> lanes{"", "2", "3", "4", "8", "16"};
    const std::size_t digits = std::min(name.find_first_of("0123456789"), name.size());
    return std::ranges::count(scalars, name.substr(0, digits)) > 0 &&
           std::ranges::count(lanes, name.substr(digits)) > 0;
}

std::string float_literal(std::uint32_t bits) {
    const auto value = std::bit_cast<float>(bits);
    return std::isfinite(value) ? finite_literal(value, "f") : fmt::format("as_float({:#x}u)", bits);
}

std::string double_literal(std::uint64_t bits) {
    const auto value = std::bit_cast<double>(bits);
    return std::isfinite(value) ? finite_literal(value, "") : fmt::format("as_double({:#x}ul)", bits);
}

std::string string_literal(std::string_view bytes) {
    std::string text = "\"";
    for (const char c : bytes) {
        const bool is_plain = c >= ' ' && c <= '~' && c != '"' && c != '\\' && c != '?';
        text += is_plain ? std::string(1, c) : fmt::format("\\{:03o}", static_cast<unsigned char>(c));
    }
    return text + '"';
}

std::string sampler_flags(std::uint64_t bits) {
    constexpr std::array modes{"NONE", "CLAMP_TO_EDGE", "CLAMP", "REPEAT", "MIRRORED_REPEAT"};
    const std::uint64_t mode = (bits & sampler_flag::address) / 2;
    if (mode >= modes.size()) unwritable("a sampler with an unknown address mode");
    return fmt::format("CLK_NORMALIZED_COORDS_{} | CLK_ADDRESS_{} | CLK_FILTER_{}",
                       (bits & sampler_flag::normalized) != 0 ? "TRUE" : "FALSE", modes[mode],
                       (bits & sampler_flag::linear) != 0 ? "LINEAR" : "NEAREST");
}

std::optional<BuiltIn> parse_built_in(std::string_view demangled) {
    const std::size_t open = demangled.find('(');
    if (open == std::string_view::npos) return std::nullopt;
    BuiltIn function{std::string(demangled.substr(0, open))};
    for (const std::string_view text : split(demangled.substr(open + 1, demangled.size() - open - 2), ","))
        if (!text.empty()) function.arguments.push_back(parse_argument(text, function.name));
    return function;
}

}  // namespace pixvet
