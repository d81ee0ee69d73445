#include "palette.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "support/process.hpp"

namespace pixvet::cli {
namespace {

enum Colour { red = 31, green = 32, magenta = 35, cyan = 36, plain = 39 };

Colour colour_of(Severity severity) {
    return severity == Severity::error ? red : severity == Severity::warning ? magenta : cyan;
}

Colour colour_of(Verdict verdict) {
    return verdict == Verdict::unsafe ? red : verdict == Verdict::unproven ? magenta : green;
}

std::string bold(std::string_view text, Colour colour) {
    return fmt::format("\x1b[1;{}m{}\x1b[0m", static_cast<int>(colour), text);
}

/// Colours `word` wherever it follows `before`.
void paint(std::string& text, const std::string& before, const std::string& word, Colour colour) {
    const std::string painted = before + bold(word, colour);
    for (std::size_t at = 0; (at = text.find(before + word, at)) != std::string::npos; at += painted.size())
        text.replace(at, before.size() + word.size(), painted);
}

}  // namespace

Palette::Palette(std::FILE* stream)
    : has_colour_(isatty(fileno(stream)) == 1 && environment("NO_COLOR").empty() &&
                  environment("TERM") != "dumb") {}

std::string Palette::show(const Diagnostic& diagnostic) const {
    std::string text = to_text(diagnostic);
    if (!has_colour_) return text;
    const std::string label = fmt::format("{}:", to_string(diagnostic.severity()));
    const std::size_t at = text.find(" " + label, diagnostic.where.file.size()) + 1;
    const std::size_t end = text.find('\n', at);
    std::string details = text.substr(end);
    if (const std::size_t caret = details.find('^', details.find("\n      | ")); caret != std::string::npos)
        details.replace(caret, 1, bold("^", green));
    paint(details, "\n  ", "note:", cyan);
    paint(details, "\n  ", "help:", green);
    return bold(text.substr(0, at), plain) + bold(label, colour_of(diagnostic.severity())) +
           bold(text.substr(at + label.size(), end - at - label.size()), plain) + details;
}

std::string Palette::show(Verdict verdict) const {
    if (!has_colour_) return std::string(to_string(verdict));
    return bold(to_string(verdict), colour_of(verdict));
}

}  // namespace pixvet::cli
