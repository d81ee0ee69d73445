#include "check/diagnostic.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/text.hpp"

namespace pixvet {

bool is_same_place(const Location& one, const Location& other) {
    return one.line == other.line && one.column == other.column && one.file == other.file;
}

std::string_view to_string(Verdict verdict) {
    switch (verdict) {
        case Verdict::safe: return "safe";
        case Verdict::unproven: return "unproven";
        case Verdict::unsafe: return "unsafe";
    }
    return {};
}

bool Report::has(Rule rule) const {
    return std::ranges::find(diagnostics, rule, &Diagnostic::rule) != diagnostics.end();
}

Verdict Report::verdict() const {
    if (std::ranges::find(diagnostics, Severity::error, &Diagnostic::severity) != diagnostics.end())
        return Verdict::unsafe;
    const auto is_doubt = [](const Diagnostic& d) {
        return d.is_doubt || is_guardable(d.rule) || d.rule == Rule::unproven_access;
    };
    return std::ranges::any_of(diagnostics, is_doubt) ? Verdict::unproven : Verdict::safe;
}

std::string to_text(const Diagnostic& diagnostic) {
    const Location& where = diagnostic.where;
    std::string text = where.file;
    if (where.line > 0) text += fmt::format(":{}:{}", where.line, where.column);
    text += fmt::format(": {}: {} [{}]\n", to_string(diagnostic.severity()), diagnostic.message,
                        to_string(diagnostic.rule));
    if (!where.text.empty())
        text += fmt::format("{:5} | {}\n      | {}^\n", where.line, where.text,
                            indent_to(where.text, std::max(where.column, 1) - 1));
    for (const std::string& note : diagnostic.notes) text += fmt::format("  note: {}\n", note);
    if (!diagnostic.help.empty()) text += fmt::format("  help: {}\n", diagnostic.help);
    return text;
}

}  // namespace pixvet
