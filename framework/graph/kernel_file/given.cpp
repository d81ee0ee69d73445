#include "graph/kernel_file/given.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace pixvet {

GivenValues::GivenValues(std::string_view chain, const FilterSyntax& syntax, const FileFilter& filter,
                         std::filesystem::path folder)
    : chain_(chain), syntax_(syntax), filter_(filter), folder_(std::move(folder)) {
    bool named = false;
    for (const auto& [name, value] : syntax.arguments) {
        if (name && name->text.empty())
            reject(*name, "a parameter's name is missing here", "write NAME=VALUE");
        if (!name && (named || values_.size() >= filter.positional))
            reject(value, "this value needs a name",
                   "write NAME=VALUE, and put '|' between the items of a list");
        named = named || name;
        std::string key = name ? name->text : "opt." + filter.options[values_.size()].name;
        if (filter.is_ffmpeg && key == "s") key = "size";
        values_.push_back({name.value_or(Word{key, value.begin, value.end}), key, value});
    }
}

std::vector<GivenValues::Value*> GivenValues::take(const std::string& prefix, const std::string& name) {
    std::vector<Value*> found;
    for (Value& value : values_) {
        if (value.is_taken || (value.key != name && value.key != prefix + name)) continue;
        value.is_taken = true;
        found.push_back(&value);
    }
    return found;
}

std::optional<Word> GivenValues::take_one(const std::string& prefix, const std::string& name) {
    const std::vector<Value*> found = take(prefix, name);
    if (found.size() > 1)
        reject(found[1]->name, fmt::format("'{}' is given twice", name),
               filter_.is_ffmpeg
                   ? "remove one of them"
                   : fmt::format(
                         "remove one of them, or write opt.{0} for an option and arg.{0} for a parameter",
                         name));
    return found.empty() ? std::nullopt : std::optional(found[0]->word);
}

std::optional<Word> GivenValues::option(const std::string& name) {
    return take_one("opt.", name);
}

std::vector<Word> GivenValues::repeated_option(const std::string& name) {
    std::vector<Word> words;
    for (const Value* value : take("opt.", name)) words.push_back(value->word);
    return words;
}

std::optional<Word> GivenValues::parameter(const std::string& name) {
    // Beside arg.NAME, a plain NAME is left for the option.
    const std::string full = "arg." + name;
    return take_one("arg.", std::ranges::count(values_, full, &Value::key) > 0 ? full : name);
}

bool GivenValues::has_parameter(const std::string& name) const {
    return std::ranges::any_of(values_, [&](const Value& value) {
        const std::string key =
            value.key.starts_with("arg.") && !name.starts_with("arg.") ? value.key.substr(4) : value.key;
        return key == name || (key.starts_with(name + ".") && key != name + ".format");
    });
}

std::optional<Word> GivenValues::leftover() const {
    const auto at = std::ranges::find(values_, false, &Value::is_taken);
    return at == values_.end() ? std::nullopt : std::optional(at->name);
}

void GivenValues::reject(const Word& place, std::string_view message, std::string_view help) const {
    pixvet::reject(chain_, place, message, help);
}

void GivenValues::reject(std::string_view message, std::string_view help) const {
    reject(syntax_.name, message, help);
}

}  // namespace pixvet
