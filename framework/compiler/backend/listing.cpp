#include "compiler/backend/listing.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace pixvet {

Listing::Listing(const Signature& signature, const std::string& prefix) : prefix_(prefix + '_') {
    const auto is_like = [&](const auto& named) { return named.name.starts_with(prefix_); };
    for (int i = 1; is_like(signature) || std::ranges::any_of(signature.parameters, is_like); ++i)
        prefix_ = fmt::format("{}{}_", prefix, i);
}

void Listing::define(const std::string& text) {
    if (std::ranges::find(definitions_, text) == definitions_.end()) definitions_.push_back(text);
}

void Listing::declare_variable(const std::string& type, const std::string& variable) {
    if (types_.try_emplace(variable, type).second) variables_[type].push_back(variable);
}

void Listing::line(const std::string& text) {
    if (text.starts_with('}')) --depth_;
    lines_.push_back({depth_, text});
    if (text.ends_with('{')) ++depth_;
}

std::string Listing::jump(const std::string& label) {
    ++jumps_[label];
    return fmt::format("goto {};", label);
}

void Listing::place(const std::string& label) {
    if (!lines_.empty() && lines_.back().text == fmt::format("goto {};", label)) {
        lines_.pop_back();
        --jumps_[label];
    }
    lines_.push_back({0, label});
}

std::string Listing::text(const std::string& head) const {
    std::string text;
    for (const std::string& definition : definitions_) text += definition + '\n';
    text += fmt::format("\n{} {{\n", head);
    for (const std::string& declaration : declarations_) text += fmt::format("    {}\n", declaration);
    for (const auto& [type, variables] : variables_) {
        const std::size_t per_line = type.ends_with('*') ? 1 : 8;
        for (std::size_t i = 0; i < variables.size(); ++i) {
            text += i % per_line == 0 ? fmt::format("    {} {}", type, variables[i]) : variables[i];
            text += (i + 1) % per_line == 0 || i + 1 == variables.size() ? ";\n" : ", ";
        }
    }
    for (const Line& line : lines_) {
        if (line.depth > 0) {
            text += fmt::format("{:{}}{}\n", "", 4 * line.depth, line.text);
        } else if (const auto jumps = jumps_.find(line.text); jumps != jumps_.end() && jumps->second > 0) {
            text += line.text + ":;\n";
        }
    }
    return text + "}\n";
}

}  // namespace pixvet
