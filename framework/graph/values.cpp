#include "graph/values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "graph/lengths.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

/// As in CSS and FFmpeg, in hexadecimal.
const std::map<std::string, std::string>& named_colours() {
    static const std::map<std::string, std::string> colours{
        {"black", "000000"},   {"white", "ffffff"},  {"gray", "808080"},   {"red", "ff0000"},
        {"green", "008000"},   {"lime", "00ff00"},   {"blue", "0000ff"},   {"cyan", "00ffff"},
        {"magenta", "ff00ff"}, {"yellow", "ffff00"}, {"orange", "ffa500"}, {"transparent", "00000000"}};
    return colours;
}

/// Nothing unless there are six or eight digits.
std::vector<double> hexadecimal_channels(std::string_view digits) {
    std::vector<double> channels;
    if ((digits.size() != 6 && digits.size() != 8) ||
        digits.find_first_not_of("0123456789abcdef") != std::string_view::npos)
        return channels;
    for (std::size_t at = 0; at < digits.size(); at += 2)
        channels.push_back(std::stoi(std::string(digits.substr(at, 2)), nullptr, 16) / 255.0);
    return channels;
}

class ValueReader {
public:
    ValueReader(std::string_view chain, const ParamBase& param, const Word& word)
        : chain_(chain), param_(param), word_(word) {}

    [[noreturn]] void fail(const std::string& message) const {
        reject(chain_, word_, message, fmt::format("'{}' takes {}", param_.name, describe_values(param_)));
    }

    double choice() const {
        const auto at = std::ranges::find(param_.choices, word_.text);
        if (at == param_.choices.end())
            reject(chain_, word_, fmt::format("'{}' is no value of '{}'", word_.text, param_.name),
                   suggest(word_.text, param_.choices, "values"));
        return static_cast<double>(at - param_.choices.begin());
    }

    double number(std::string_view text) const {
        const std::optional<double> value = parse_number<double>(text);
        if (const auto sides = split(text, "xX");
            !value && sides.size() == 2 && parse_number<int>(sides[0]) && parse_number<int>(sides[1]))
            reject(chain_, word_, fmt::format("'{}' is not a number", text),
                   fmt::format("a size is two values: write {}:{}", sides[0], sides[1]));
        if (!value || !std::isfinite(*value)) fail(fmt::format("'{}' is not a number", text));
        if (param_.default_value == ParamValue(*value)) return *value;
        const Limits& limits = param_.limits;
        if (*value < limits.least || *value > limits.most) fail(fmt::format("{} is out of range", text));
        if (param_.kind == ParamBase::integer && *value != std::floor(*value))
            fail(fmt::format("{} is not a whole number", text));
        if (limits.odd && std::fmod(*value, 2) == 0) fail(fmt::format("{} is even", text));
        return *value;
    }

    ParamValue length() const {
        if (word_.text.find_first_not_of("0123456789.-xX ") == std::string::npos && word_.text != "x" &&
            word_.text.rfind('-') + 1 <= 1)
            return number(word_.text);
        try {
            require_length(word_.text);
        } catch (const InputError& error) {
            fail(error.what());
        }
        return word_.text;
    }

    std::vector<double> list(std::string_view text) const {
        std::vector<double> items;
        for (const std::string_view piece : split(text, "|,")) {
            if (piece.empty()) fail("an item of this list is missing");
            for (const std::string_view item : split(piece, " \t\r\n"))
                if (!item.empty()) items.push_back(number(item));
        }
        return items;
    }

    std::vector<double> colour() const {
        const std::size_t at = word_.text.find('@');
        const std::string text = lower_case(word_.text.substr(0, at));
        const std::size_t prefix = text.starts_with('#') ? 1 : text.starts_with("0x") ? 2 : 0;
        const auto named = named_colours().find(text);
        std::vector<double> channels =
            hexadecimal_channels(named != named_colours().end() ? named->second : text.substr(prefix));
        if (channels.empty() && text.find_first_not_of("0123456789.|, ") == std::string::npos)
            channels = list(text);
        if (channels.size() == 1) channels.resize(3, channels[0]);
        if (channels.size() == 3) channels.push_back(1);
        if (channels.size() != 4) fail(fmt::format("'{}' is no colour", word_.text));
        if (at != std::string::npos) channels[3] = number(word_.text.substr(at + 1));
        return channels;
    }

private:
    std::string_view chain_;
    const ParamBase& param_;
    const Word& word_;
};

}  // namespace

ParamValue parse_value(std::string_view chain, const ParamBase& param, const Word& word,
                       const std::filesystem::path& folder) {
    if (param.kind == ParamBase::text) return word.text;
    const ValueReader reader(chain, param, word);
    if (word.text.empty()) reader.fail(fmt::format("the value of '{}' is missing", param.name));
    switch (param.kind) {
        case ParamBase::choice: return reader.choice();
        case ParamBase::list: return reader.list(word.text);
        case ParamBase::colour: return reader.colour();
        case ParamBase::file: return (folder / word.text).string();
        default: return param.variable.empty() ? reader.number(word.text) : reader.length();
    }
}

std::string describe_values(const ParamBase& param) {
    const auto [least, most, odd] = param.limits;
    switch (param.kind) {
        case ParamBase::text: return "any text";
        case ParamBase::file: return "a file's path";
        case ParamBase::choice: return join_words(param.choices, "or");
        case ParamBase::list:
            return fmt::format("numbers from {:.10g} to {:.10g}, with | between", least, most);
        case ParamBase::colour: return "a colour such as red, #ff8000, 1|0.5|0 or black@0.5";
        default: break;
    }
    const char* kind = odd ? "an odd" : param.kind == ParamBase::integer ? "a whole" : "a";
    const double initial = std::get<double>(param.default_value);
    return fmt::format("{} number{} from {:.10g} to {:.10g}{}", kind,
                       param.variable.empty() ? "" : " or an expression", least, most,
                       initial < least || initial > most ? ", or " + spell_value(param, initial) : "");
}

std::string spell_value(const ParamBase& param, const ParamValue& value) {
    if (const auto* text = std::get_if<std::string>(&value)) return *text;
    if (const auto* items = std::get_if<std::vector<double>>(&value))
        return fmt::format("{}", fmt::join(*items, "|"));
    const double number = std::get<double>(value);
    return param.kind == ParamBase::choice    ? param.choices.at(static_cast<std::size_t>(number))
           : param.kind == ParamBase::integer ? fmt::format("{:.0f}", number)
                                              : fmt::format("{}", static_cast<float>(number));
}

}  // namespace pixvet
