#include "check/argument_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <pixvet/error.hpp>

#include "check/model/evaluate.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

std::optional<Wide> parse_integer(std::string_view text) {
    if (text.starts_with('-')) return parse_number<std::int64_t>(text);
    if (!text.starts_with("0x") && !text.starts_with("0X")) return parse_number<std::uint64_t>(text);
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(text.data() + 2, text.data() + text.size(), value, 16);
    return error == std::errc() && end == text.data() + text.size() ? std::optional<Wide>(value)
                                                                    : std::nullopt;
}

double parse_float(std::string_view text) {
    std::optional<double> value = parse_number<double>(text);
    if (!value && text.ends_with('f')) value = parse_number<double>(text.substr(0, text.size() - 1));
    if (!value) throw InputError(fmt::format("'{}' is not a number", text));
    return *value;
}

std::uint64_t half_bits(double value) {
    const std::uint64_t sign = std::signbit(value) ? 0x8000 : 0;
    if (!std::isfinite(value)) return sign | (std::isnan(value) ? 0x7E00 : 0x7C00);
    const int exponent = std::max(std::ilogb(value), -14);
    // The leading 1 of a normal number, and a carry from rounding, add to the exponent.
    return sign | (((exponent + 14) << 10) + std::llrint(std::ldexp(std::abs(value), 10 - exponent)));
}

std::uint64_t float_bits(std::string_view text, const NumberType& type) {
    const double value = parse_float(text);
    if (type.element == float64) return std::bit_cast<std::uint64_t>(value);
    const double overflow = type.element == float32 ? 0x1.ffffffp127 : 65520;
    if (std::isfinite(value) && std::abs(value) >= overflow)
        throw InputError(fmt::format("{} does not fit the type {}", text, to_string(type)));
    return type.element == float32 ? std::bit_cast<std::uint32_t>(static_cast<float>(value))
                                   : half_bits(value);
}

struct Trait {
    std::string_view plural;
    std::vector<std::string> names;
};

std::array<Trait, 3> sampler_traits() {
    return {{{"kinds of coordinates", {"unnormalized", "normalized"}},
             {"address modes", {"none", "clamp-to-edge", "clamp", "repeat", "mirrored-repeat"}},
             {"filters", {"nearest", "linear"}}}};
}

/// Returns false if `word` is no name of that trait.
bool set_trait(Sampler& sampler, int trait, std::string_view word) {
    const std::vector<std::string> names = sampler_traits()[trait].names;
    std::string name = lower_case(word);
    std::ranges::replace(name, '_', '-');
    const auto at = std::ranges::find(names, name);
    if (at == names.end()) return false;
    if (trait == 1)
        sampler.address = static_cast<Sampler::Address>(2 * (at - names.begin()));
    else
        (trait == 0 ? sampler.normalized : sampler.linear) = at != names.begin();
    return true;
}

}  // namespace

bool is_integer_text(std::string_view text) {
    return parse_integer(text).has_value();
}

std::uint64_t parse_lane(std::string_view text, const NumberType& type) {
    if (type.element.is_float) return float_bits(text, type);
    const Wide count = Wide{1} << type.element.bits;
    const Wide least = type.is_signed ? -count / 2 : 0;
    const std::optional<Wide> value = parse_integer(text);
    if (!value && std::abs(parse_float(text)) < 0x1p63)
        throw InputError(fmt::format("{} is not written as a whole number", text));
    if (!value || *value < least || *value >= least + count)
        throw InputError(fmt::format("{} does not fit the type {}", text, to_string(type)));
    return static_cast<std::uint64_t>(*value & (count - 1));
}

std::string to_string(const NumberArgument& number) {
    const Type type = number.type.element;
    std::string text;
    for (const std::uint64_t bits : number.lanes) {
        if (!text.empty()) text += ',';
        if (type == float32)
            text += fmt::format("{}", std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
        else if (const Range value = decode(bits, type); type.is_float)
            text += value.nan ? "nan" : fmt::format("{}", value.low);
        else
            text += number.type.is_signed ? std::to_string(value.lo) : std::to_string(bits);
    }
    return text;
}

std::string to_string(const Sampler& sampler) {
    const std::array<Trait, 3> traits = sampler_traits();
    return fmt::format("{},{},{}", traits[0].names[sampler.normalized ? 1 : 0],
                       traits[1].names[sampler.address / 2], traits[2].names[sampler.linear ? 1 : 0]);
}

Sampler parse_sampler(std::string_view text) {
    const std::vector<std::string_view> parts = split(text, ",");
    if (parts.size() != 3)
        throw InputError("write COORDS,ADDRESS,FILTER, such as unnormalized,clamp-to-edge,nearest");
    Sampler sampler;
    for (int trait = 0; trait < 3; ++trait) {
        if (set_trait(sampler, trait, parts[trait])) continue;
        const auto [plural, names] = sampler_traits()[trait];
        throw InputError(fmt::format("'{}' is not among the {}: {}", parts[trait], plural,
                                     suggest(parts[trait], names, plural)));
    }
    return sampler;
}

Sampler adjust_sampler(Sampler sampler, const std::vector<std::string_view>& words) {
    std::array<std::string_view, 3> given;
    for (const std::string_view word : words) {
        int trait = 0;
        while (trait < 3 && !set_trait(sampler, trait, word)) ++trait;
        if (trait == 3) {
            std::vector<std::string> all;
            for (const Trait& one : sampler_traits())
                all.insert(all.end(), one.names.begin(), one.names.end());
            throw InputError(
                fmt::format("'{}' is no trait of a sampler: {}", word, suggest(word, all, "traits")));
        }
        if (!given[trait].empty())
            throw InputError(
                fmt::format("'{}' and '{}' are both {}", given[trait], word, sampler_traits()[trait].plural));
        given[trait] = word;
    }
    return sampler;
}

}  // namespace pixvet
