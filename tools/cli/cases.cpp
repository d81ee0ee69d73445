// `compare` and `test`.

#include <fmt/core.h>

#include "commands.hpp"
#include "crashes.hpp"
#include "printing.hpp"
#include "support/progress.hpp"

namespace pixvet::cli {
namespace {

using CaseWork = std::function<SuiteResult(const Listener<CaseResult>&)>;

/// Prints each case as it ends, then the summary if there `is_list`, and where the HTML report is.
Status print_cases(const CommonFlags& flags, ReportOptions& reports, bool is_list, const CaseWork& work) {
    ProgressLine line("", "cases");
    std::int64_t total = 0;
    Status status = fine;
    std::string page;
    reports.on_html = [&](const std::filesystem::path& written) { page = written; };
    const auto print_page = [&] {
        line.wipe();
        std::fflush(stdout);
        if (!page.empty()) fmt::print(stderr, "pixvet: the report is {}\n", page);
    };

    Listener<CaseResult> listener{.on_device = report_crashes};
    listener.on_note = [&](const Note& note) {
        line.wipe();
        print_note(note);
    };
    listener.on_progress = [&](const Progress& now) {
        total = now.total;
        line.show(now.done, now.total);
    };
    listener.on_result = [&](const CaseResult& result) {
        if (result.is_bad()) status = worse(status, worse(fault, status_of(result.exception)));
        if (flags.json()) return;
        line.wipe();
        fmt::print("{}", total > 1 ? brief_of(result) : to_text(result));
        std::fflush(stdout);
    };
    try {
        const SuiteResult result = work(listener);
        line.wipe();
        if (flags.json())
            fmt::print("{}", is_list ? to_json(result) : to_json(result.cases.at(0)));
        else if (is_list)
            fmt::print("{}", summary_of(result));
    } catch (const Error&) {
        print_page();
        throw;
    }
    print_page();
    return status;
}

}  // namespace

Status compare(const CompareFlags& flags) {
    CompareOptions options = flags.options;
    std::error_code ignored;
    return print_cases(flags, options.reports, std::filesystem::is_directory(flags.expected, ignored),
                       [&](const Listener<CaseResult>& listener) {
                           return compare_paths(flags.expected, flags.actual, options, listener);
                       });
}

Status test(const TestFlags& flags) {
    SuiteOptions options = flags.options;
    options.engine = flags.engine;
    options.plugins = flags.plugins;
    return print_cases(flags, options.reports, true, [&](const Listener<CaseResult>& listener) {
        return run_suite(flags.suite, options, listener);
    });
}

}  // namespace pixvet::cli
