#include "compiler/frontend/suppressions.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/text.hpp"

namespace pixvet {
namespace {

constexpr std::string_view form = "write '// pixvet: ignore RULE[, RULE]', and any reason after a colon";

void complain(const Location& where, std::string message, std::string help, SourceFacts& facts) {
    facts.file_warnings.push_back({.rule = Rule::compile_error,
                                   .where = where,
                                   .message = std::move(message),
                                   .help = std::move(help),
                                   .level = Severity::warning});
}

void suppress(std::string_view name, const Location& where, int line, SourceFacts& facts) {
    std::vector<std::string> names;
    for (const Rule rule : all_rules()) {
        if (to_string(rule) == name) return facts.suppressions.push_back({where.file, line, rule});
        names.emplace_back(to_string(rule));
    }
    if (name.empty()) return complain(where, "this comment lacks a rule's name", std::string(form), facts);
    const bool is_one_word = name.find_first_of(" \t") == std::string_view::npos;
    const std::optional<std::string> near = is_one_word ? closest(name, names) : std::nullopt;
    complain(where, fmt::format("there is no rule '{}', so this comment does not suppress it", name),
             near ? fmt::format("did you mean '{}'?", *near)
                  : fmt::format("{}. A diagnostic shows its RULE in brackets", form),
             facts);
}

}  // namespace

void read_comment(std::string_view comment, const Location& where, unsigned place, bool is_alone,
                  SourceFacts& facts) {
    constexpr std::string_view mark = "pixvet:";
    if (comment.starts_with("/*") && comment.size() >= 4) comment.remove_suffix(2);
    const auto last_line = where.line + static_cast<int>(std::ranges::count(comment, '\n'));
    comment = trim(comment.substr(2));
    if (!comment.starts_with(mark)) return;
    comment = trim(comment.substr(mark.size()));

    const std::string_view verb = comment.substr(0, comment.find_first_of(" \t\r\n("));
    if (verb == "require" || verb == "requires" || verb == "requires:")
        return facts.contract_comments.push_back(
            {std::string(trim(comment.substr(verb.size()))), where, place});
    if (verb != "ignore") {
        if (closest(verb, {"require", "assume"}))
            complain(where, fmt::format("'{}' is no command, so this comment is no contract", verb),
                     "write '// pixvet: require EXPR'", facts);
        if (closest(verb, {"ignore", "disable", "suppress", "allow"}))
            complain(where, fmt::format("'{}' is no command, so this comment suppresses nothing", verb),
                     std::string(form), facts);
        return;
    }
    const std::string_view names = split(comment.substr(verb.size()), ":").front();
    for (const std::string_view name : split(names, ","))
        suppress(name, where, is_alone ? last_line + 1 : where.line, facts);
}

}  // namespace pixvet
