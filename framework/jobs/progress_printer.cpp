#include "jobs/progress_printer.hpp"

#include <fmt/core.h>

namespace pixvet {
namespace {

constexpr std::size_t most_repeats = 10;

}  // namespace

ProgressPrinter::ProgressPrinter(const RunTask& task, std::size_t total, std::string unit)
    : task_(task), has_bar_(total != 1), bar_(total, std::move(unit)) {}

void ProgressPrinter::print(const JobLog& log) {
    const std::string warnings = add_notices(notices_, log.notices);
    std::string notes;
    for (const auto& [file, text] : log.notes)
        if (++notes_[text] <= most_repeats) notes += fmt::format("pixvet: note: {}: {}\n", file, text);
    if (warnings.empty() && log.results.empty() && notes.empty()) return;
    bar_.wipe();
    std::fputs(warnings.c_str(), stderr);
    std::fputs(log.results.c_str(), task_.results());
    std::fflush(task_.results());
    std::fputs(notes.c_str(), stderr);
}

void ProgressPrinter::show_progress(std::size_t done) {
    if (has_bar_) bar_.show(done);
}

void ProgressPrinter::finish() {
    bar_.wipe();
    for (const auto& [text, count] : notes_)
        if (count > most_repeats)
            fmt::print(stderr, "pixvet: note: and {} more: {}\n", count - most_repeats, text);
}

}  // namespace pixvet
