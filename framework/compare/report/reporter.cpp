#include "compare/report/reporter.hpp"

#include <fmt/core.h>

#include <pixvet/error.hpp>

#include "compare/report/junit.hpp"
#include "support/files.hpp"
#include "support/stopwatch.hpp"

namespace pixvet {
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

Reporter::Reporter(const ReportOptions& options, const Listener<CaseResult>& listener, std::string title)
    : options_(options), notify_(listener), run_{std::move(title)} {
    if (!options.junit.empty()) withdraw_junit(options.junit);
    if (!options.html.empty()) html_.emplace(options.html);
}

void Reporter::add(const std::string& name, const std::function<void(CaseResult&, CaseImages&)>& work) {
    notify_.progress(run_.cases.size(), cases_);
    const Stopwatch stopwatch;
    CaseResult result{name};
    CaseImages images;
    try {
        work(result, images);
    } catch (const Error& error) {
        result.outcome = CaseResult::error;
        result.message = error.what();
        result.exception = std::current_exception();
    }
    result.seconds += stopwatch.milliseconds() / 1000;
    if (html_) html_->add(result, images);
    notify_.result(run_.cases.emplace_back(std::move(result)));
}

SuiteResult Reporter::around(const ReportOptions& options, const Listener<CaseResult>& listener,
                             std::string title, const std::function<void(Reporter&)>& work) {
    Reporter reporter(options, listener, std::move(title));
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
    return std::move(reporter.run_);
}

void Reporter::write_files() {
    if (!options_.junit.empty()) write_file(options_.junit, junit_of(run_));
    if (!html_) return;
    const std::filesystem::path page = html_->finish(run_);
    if (options_.on_html) options_.on_html(page);
}

}  // namespace pixvet
