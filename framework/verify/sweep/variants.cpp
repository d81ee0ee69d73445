#include "verify/sweep/variants.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <pixvet/error.hpp>

#include "graph/filter_call.hpp"
#include "support/any_of.hpp"

namespace pixvet {
namespace {

using Values = std::vector<ParamValue>;

Values values_of_example(const FilterEntry& entry, const std::string& example) {
    Registry alone;
    alone.add(entry);
    try {
        return parse_chain(entry.name + "=" + example, alone).at(0).values;
    } catch (const InputError& error) {
        throw InputError(fmt::format("{} has a faulty example: {}", describe_filter(entry), error.what()));
    }
}

std::vector<double> values_to_try(const ParamBase& param, Extremes extremes) {
    std::vector<double> values;
    values.reserve(param.choices.size());
    for (std::size_t i = 0; i < param.choices.size(); ++i) values.push_back(static_cast<double>(i));
    if (!is_any_of(param.kind, ParamBase::integer, ParamBase::real) || extremes == Extremes::without)
        return values;
    auto [least, most, odd] = param.limits;
    if (param.kind == ParamBase::integer) {
        least = std::ceil(least);
        most = std::floor(most);
    }
    if (odd && std::fmod(least, 2) == 0) ++least;
    if (odd && std::fmod(most, 2) == 0) --most;
    for (const double limit : {least, most})
        if (std::isfinite(limit) && least <= most) values.push_back(limit);
    return values;
}

std::string escaped(std::string_view text) {
    std::string result;
    for (const char c : text) {
        if (std::string_view("\\'=:,;[] \t\r\n").find(c) != std::string_view::npos) result += '\\';
        result += c;
    }
    return result;
}

/// A chain reads this back as the same value.
std::string spell_exactly(const ParamBase& param, const ParamValue& value) {
    if (param.kind == ParamBase::real) return fmt::format("{}", std::get<double>(value));
    return escaped(escaped(spell_value(param, value)));
}

std::string spell_use(const FilterEntry& entry, const Values& values) {
    const std::vector<const ParamBase*>& params = members_of(*entry.filter).params;
    std::string text = entry.name;
    for (std::size_t i = 0; i < params.size(); ++i)
        if (values[i] != params[i]->default_value)
            text += fmt::format("{}{}={}", text == entry.name ? '=' : ':', params[i]->name,
                                spell_exactly(*params[i], values[i]));
    return text;
}

}  // namespace

std::vector<FilterUse> variants_of(const FilterUse& use, Extremes extremes) {
    std::vector<FilterUse> variants{use};
    if (!use.entry->has_reference() || use.own_reference) return variants;
    const FilterMembers& members = use.members();
    const auto add = [&](Values values) {
        for (std::size_t i = 0; i < values.size(); ++i)
            if (use.given.at(i)) values[i] = use.values[i];
        if (std::ranges::find(variants, values, &FilterUse::values) != variants.end()) return;
        FilterUse& variant = variants.emplace_back(use);
        for (std::size_t i = 0; i < values.size(); ++i)
            variant.given[i] = values[i] != members.params[i]->default_value;
        variant.text = spell_use(*use.entry, values);
        variant.values = std::move(values);
    };
    for (const std::string& example : members.examples) add(values_of_example(*use.entry, example));

    // The defaults often do nothing, as an angle of 0 does, and would hide what the other values change.
    const Values base =
        members.examples.empty() ? use.values : values_of_example(*use.entry, members.examples[0]);
    for (const bool choices : {true, false}) {
        for (std::size_t i = 0; i < base.size(); ++i) {
            if ((members.params[i]->kind == ParamBase::choice) != choices) continue;
            for (const double value : values_to_try(*members.params[i], extremes)) {
                Values values = base;
                values[i] = value;
                add(std::move(values));
            }
        }
    }
    return variants;
}

}  // namespace pixvet
