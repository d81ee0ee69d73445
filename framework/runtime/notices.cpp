#include "runtime/notices.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "graph/filter_call.hpp"
#include "graph/kernel_file/call.hpp"
#include "runtime/schedule.hpp"

namespace pixvet {
namespace {

Notice note(const std::string& text) {
    return {text, {text}};
}

void add_warnings(const CheckedLaunch& checked, std::vector<Notice>& notices) {
    // A launch that is not trusted has a guard for each of its doubts.
    const bool is_guarded = !checked.guards().empty() && !checked.launch().trusted;
    for (const Diagnostic& warning : checked.report().diagnostics) {
        if (warning.severity() != Severity::warning) continue;
        const Location& where = warning.where;
        if (warning.rule == Rule::unproven_access && is_guarded)
            notices.push_back(
                note(fmt::format("'{}' of {} runs guarded, since not all its accesses are proven",
                                 checked.signature().name, checked.signature().where.file)));
        else
            notices.push_back(
                {fmt::format("{}:{}:{} {}", where.file, where.line, where.column, to_string(warning.rule)),
                 {warning.message, Severity::warning, where.file, warning}});
    }
}

}  // namespace

std::vector<Notice> notices_of(const Schedule& schedule) {
    std::vector<Notice> notices;
    for (const ScheduledStage& stage : schedule.stages) {
        for (const std::string& failure : stage.failures) {
            const std::string warning = fmt::format(
                "{} runs in a slower form, since its optimised kernel failed: {}", stage.use.text, failure);
            notices.push_back({warning.substr(0, warning.find('\n')), {warning, Severity::warning}});
        }
        if (is_built_in(*stage.use.entry)) continue;
        for (const WrittenLaunch& launch : stage.launches) add_warnings(launch.checked, notices);
        if (assumes_16_bit_white(stage.use.filter(), stage.stage))
            notices.push_back(
                note(fmt::format("{} works on integers, and white is 65535 in a 16-bit picture; if the "
                                 "kernel is written for 8 bits, add :white=255",
                                 stage.use.text)));
    }
    return notices;
}

std::vector<Note> add_notices(std::vector<Notice>& known, const std::vector<Notice>& more) {
    std::vector<Note> notes;
    for (const Notice& notice : more)
        if (std::ranges::find(known, notice.subject, &Notice::subject) == known.end())
            notes.push_back(known.emplace_back(notice).note);
    return notes;
}

std::string to_text(const Note& note) {
    if (note.diagnostic) return to_text(*note.diagnostic);
    return fmt::format("{}: {}{}\n", to_string(note.severity), note.file.empty() ? "" : note.file + ": ",
                       note.message);
}

}  // namespace pixvet
