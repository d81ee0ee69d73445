#include "project/document.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <pixvet/error.hpp>

#include "support/files.hpp"
#include "support/text.hpp"

namespace pixvet {

Document::Document(std::filesystem::path file)
    : file_(std::move(file)), text_(read_file(file_, std::size_t{16} << 20)) {
    if (text_.starts_with("\xFF\xFE") || text_.starts_with("\xFE\xFF"))
        throw InputError(fmt::format("'{}' is UTF-16: save it as UTF-8", file_.string()));
    if (text_.starts_with("\xEF\xBB\xBF")) text_.erase(0, 3);
    std::erase(text_, '\r');  // TOML has one only before a line feed
    try {
        root_ = toml::parse(text_);
    } catch (const toml::parse_error& error) {
        reject(error.source(), fmt::format("this is no TOML: {}", error.description()));
    }
}

void Document::reject(const toml::source_region& where, std::string_view message,
                      std::string_view help) const {
    std::string_view rest = text_;
    for (unsigned line = 1; line < where.begin.line; ++line)
        rest.remove_prefix(std::min(rest.find('\n'), rest.size() - 1) + 1);
    constexpr std::size_t most_shown = 200;
    throw InputError(fmt::format("{}:{}: {}\n{:5} | {}{}{}", file_.string(), where.begin.line, message,
                                 where.begin.line, rest.substr(0, std::min(rest.find('\n'), most_shown)),
                                 help.empty() ? "" : "\n  help: ", help));
}

void Document::allow_only(const toml::table& table, const std::vector<std::string>& keys) const {
    for (const auto& [key, value] : table)
        if (std::ranges::count(keys, key.str()) == 0)
            reject(key.source(), fmt::format("there is no key '{}' here", key.str()),
                   suggest(key.str(), keys, "keys"));
}

std::string Document::text(const toml::node& value, std::string_view key) const {
    std::string held = value.value_or(std::string());
    if (held.empty() || held.find('\0') != std::string::npos)
        reject(value.source(), fmt::format("'{}' takes a text in quotes, which is not empty", key));
    return held;
}

std::vector<std::string> Document::texts(const toml::node& value, std::string_view key) const {
    if (!value.is_array()) return {text(value, key)};
    std::vector<std::string> all;
    for (const toml::node& item : *value.as_array()) all.push_back(text(item, key));
    return all;
}

double Document::number(const toml::node& value, std::string_view key) const {
    if (value.is_integer()) return static_cast<double>(value.as_integer()->get());
    if (!value.is_floating_point())
        reject(value.source(), fmt::format("'{}' takes a number, without quotes", key));
    return value.as_floating_point()->get();
}

bool Document::flag(const toml::node& value, std::string_view key) const {
    if (!value.is_boolean())
        reject(value.source(), fmt::format("'{}' takes true or false, without quotes", key));
    return value.as_boolean()->get();
}

const toml::table& Document::table(const toml::node& value, std::string_view key) const {
    if (!value.is_table()) reject(value.source(), fmt::format("'{}' takes a table of keys and values", key));
    return *value.as_table();
}

}  // namespace pixvet
