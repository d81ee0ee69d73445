#include "graph/lengths.hpp"

#include <fmt/core.h>

#include <cmath>
#include <pixvet/error.hpp>

#include "graph/expression.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

void set_variable(Variables& variables, const std::string& name, double value) {
    static const std::multimap<std::string, std::string> aliases{
        {"iw", "in_w"}, {"iw", "W"},        {"iw", "main_w"},  {"ih", "in_h"},
        {"ih", "H"},    {"ih", "main_h"},   {"ow", "out_w"},   {"oh", "out_h"},
        {"a", "dar"},   {"w", "overlay_w"}, {"h", "overlay_h"}};
    variables[name] = value;
    for (auto [alias, end] = aliases.equal_range(name); alias != end; ++alias)
        variables[alias->second] = value;
}

Variables variables_of(const std::vector<ImageInfo>& inputs) {
    Variables variables{{"sar", 1}};
    if (inputs.empty()) return variables;
    const auto [width, height] = inputs[0].size;
    set_variable(variables, "iw", width);
    set_variable(variables, "ih", height);
    set_variable(variables, "a", static_cast<double>(width) / height);
    if (inputs.size() == 1) return variables;
    set_variable(variables, "w", inputs[1].size.width);
    set_variable(variables, "h", inputs[1].size.height);
    return variables;
}

/// A side of 0 is the input's, and one below that is not known yet.
void set_own_variable(Variables& variables, const ParamBase& param, double value) {
    if ((param.variable == "ow" || param.variable == "oh") && value <= 0)
        value = value == 0 ? variables[param.variable == "ow" ? "iw" : "ih"] : NAN;
    set_variable(variables, param.variable, value);
}

}  // namespace

void require_length(const std::string& text) {
    Variables variables = variables_of({{{1, 1}}, {{1, 1}}});
    for (const char* name : {"ow", "oh", "x", "y"}) set_variable(variables, name, 1);
    evaluate_expression(text, variables);
}

std::vector<ParamValue> with_lengths(const FilterMembers& members, std::vector<ParamValue> values,
                                     const std::vector<ImageInfo>& inputs) {
    std::map<std::size_t, std::string> texts;
    for (std::size_t i = 0; i < members.params.size(); ++i)
        if (const auto* text = std::get_if<std::string>(&values.at(i));
            text != nullptr && !members.params[i]->variable.empty())
            texts[i] = *text;
    if (texts.empty()) return values;
    Variables variables = variables_of(inputs);
    for (std::size_t i = 0; i < members.params.size(); ++i)
        if (!members.params[i]->variable.empty())
            set_own_variable(variables, *members.params[i],
                             texts.contains(i) ? NAN : std::get<double>(values[i]));
    // Twice, since one may use a later one.
    for (int round = 0; round < 2; ++round) {
        for (const auto& [i, text] : texts) {
            const double fraction = evaluate_expression(text, variables);
            const double value = std::trunc(fraction * (1 + 0x1p-48));  // 0.29 * 100 is 29
            set_own_variable(variables, *members.params[i], value);
            // 0 may stand for the input's side.
            const bool vanishes = value == 0 && fraction != 0 && members.params[i]->variable.starts_with('o');
            values[i] = vanishes ? 1 : value;
        }
    }
    for (const auto& [i, text] : texts) {
        const ParamBase& param = *members.params[i];
        const double value = std::get<double>(values[i]);
        // A side of 0 or below has a meaning of its own, which a choice may pick and arithmetic only hits by
        // chance.
        const bool is_chosen = text.find("if(") != std::string::npos || parse_number<double>(text);
        const double least = param.variable.starts_with('o') && !is_chosen ? 1 : param.limits.least;
        if (!(value >= least && value <= param.limits.most) &&
            !(is_chosen && values[i] == param.default_value))
            throw InputError(fmt::format("'{}' is {} here, and '{}' must come to {} to {}", text, value,
                                         param.name, least, param.limits.most));
    }
    return values;
}

}  // namespace pixvet
