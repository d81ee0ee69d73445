#include "reporter.hpp"

#include <fmt/core.h>

#include <pixvet/error.hpp>

#include "compare/report/json.hpp"
#include "compare/report/junit.hpp"
#include "compare/report/text.hpp"
#include "jobs/json.hpp"
#include "support/files.hpp"
#include "support/stopwatch.hpp"

namespace pixvet::cli {
namespace {

/// A crash must not leave its results behind. The file stays, with its owner and its permissions.
void withdraw_junit(const std::filesystem::path& file) {
    make_folders_for(file);
    require_writable(file);
    if (!is_stored_file(file)) return;
    const std::string old = read_file(file, std::size_t{1} << 30);
    if (!old.empty() && old.find("<testsuite") == std::string::npos)
        throw InputError(fmt::format("--junit would replace '{}', which is no JUnit report", file.string()));
    write_file(file, "");
}

}  // namespace

Reporter::Reporter(const ReportOptions& options, std::string title)
    : options_(options), run_{std::move(title)}, progress_("", "cases") {
    if (options.junit) withdraw_junit(*options.junit);
    if (options.report) html_.emplace(*options.report);
}

void Reporter::add(const std::string& name, const std::function<void(CaseResult&, CaseImages&)>& work) {
    progress_.show(std::ssize(run_.cases), static_cast<std::int64_t>(cases_));
    const Stopwatch stopwatch;
    CaseResult result{name};
    CaseImages images;
    try {
        work(result, images);
    } catch (const Error& error) {
        result.outcome = CaseResult::error;
        result.message = error.what();
        status_ = worse(status_, status_of(error));
    }
    result.seconds += stopwatch.milliseconds() / 1000;
    if (result.is_bad()) status_ = worse(status_, fault);
    if (html_) html_->add(result, images);
    if (!options_.json()) {
        progress_.wipe();
        fmt::print("{}", cases_ > 1 ? brief_of(result) : to_text(result));
        std::fflush(stdout);
    }
    run_.cases.push_back(std::move(result));
}

Status Reporter::around(const ReportOptions& options, std::string title,
                        const std::function<void(Reporter&)>& work) {
    Reporter reporter(options, std::move(title));
    try {
        work(reporter);
    } catch (const Error& error) {
        const CaseResult& last = reporter.run_.cases.emplace_back(
            CaseResult{reporter.run_.title, CaseResult::error, error.what()});
        if (reporter.html_) reporter.html_->add(last, {});
        reporter.write_files();
        throw;
    }
    reporter.write_files();
    return reporter.status_;
}

void Reporter::write_files() {
    progress_.wipe();
    std::fflush(stdout);
    if (options_.junit) write_file(*options_.junit, junit_of(run_));
    if (html_) fmt::print(stderr, "pixvet: the report is {}\n", html_->finish(run_).string());
}

void Reporter::print_summary() {
    progress_.wipe();
    if (options_.json())
        print_json(json_of(run_));
    else
        fmt::print("{}", summary_of(run_));
}

}  // namespace pixvet::cli
