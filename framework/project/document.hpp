#pragma once

#include <toml++/toml.h>

#include <filesystem>
#include <string>
#include <vector>

namespace pixvet {

/// A TOML file, read strictly. Each function throws InputError, with the line.
class Document {
public:
    explicit Document(std::filesystem::path file);

    const toml::table& root() const { return root_; }

    [[noreturn]] void reject(const toml::source_region& where, std::string_view message,
                             std::string_view help = {}) const;

    /// Rejects any other key.
    void allow_only(const toml::table& table, const std::vector<std::string>& keys) const;

    // `key` is that of the value, for the message.
    std::string text(const toml::node& value, std::string_view key) const;  ///< which is not empty
    std::vector<std::string> texts(const toml::node& value, std::string_view key) const;  ///< one, or a list
    double number(const toml::node& value, std::string_view key) const;
    bool flag(const toml::node& value, std::string_view key) const;
    const toml::table& table(const toml::node& value, std::string_view key) const;

private:
    std::filesystem::path file_;
    std::string text_;
    toml::table root_;
};

}  // namespace pixvet
