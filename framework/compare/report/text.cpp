#include <fmt/format.h>

#include <pixvet/suite.hpp>

namespace pixvet {
namespace {

/// A name must not move a terminal's cursor, or pass for a line of the report.
std::string printable(std::string_view text, std::string_view line_break) {
    std::string shown;
    for (const char c : text) {
        if (c == '\n')
            shown += line_break;
        else if ((c >= 0 && c < ' ' && c != '\t') || c == '\x7F')
            shown += fmt::format("\\x{:02x}", c);
        else
            shown += c;
    }
    return shown;
}

}  // namespace

std::string to_text(const CaseResult& result) {
    std::string text = fmt::format("{}: {}\n", to_string(result.outcome), printable(result.name, "\\n"));
    if (!result.message.empty()) text += fmt::format("  {}\n", printable(result.message, "\n  "));
    text += printable(to_text(result.comparison), "\n");
    if (!result.accept.empty())
        text += fmt::format("  help: to {}, run: {}\n",
                            result.comparison.passed() ? "create it" : "accept the change",
                            printable(result.accept, "\\n"));
    return text;
}

std::string brief_of(const CaseResult& result) {
    if (result.outcome != CaseResult::passed || !result.comparison.metrics) return to_text(result);
    CaseResult brief{.name = result.name, .comparison = {.notes = result.comparison.notes}};
    if (const double most = result.comparison.metrics->max_diff; most > 0)
        brief.name += fmt::format(" (off by at most {:.3g})", most);
    return to_text(brief);
}

std::string summary_of(const SuiteResult& run) {
    std::vector<std::string> counts{fmt::format("{} passed", run.count(CaseResult::passed))};
    for (const CaseResult::Outcome outcome : {CaseResult::updated, CaseResult::failed, CaseResult::error})
        if (const std::size_t count = run.count(outcome); count > 0)
            counts.push_back(fmt::format(
                "{} {}", count, outcome == CaseResult::error ? "could not be compared" : to_string(outcome)));
    std::string text = fmt::format("\n{}", fmt::join(counts, ", "));
    if (!run.device.empty())
        text += fmt::format(", on {} ({}, driver {})", run.device, run.platform, run.driver);
    if (!run.accept.empty()) text += "\nTo accept every change, run: " + printable(run.accept, "\\n");
    return text + "\n";
}

}  // namespace pixvet
