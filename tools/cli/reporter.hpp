#pragma once

#include "commands.hpp"
#include "compare/report/html.hpp"
#include "support/progress.hpp"

namespace pixvet::cli {

/// Tells of each case as it ends, and writes the reports that the flags ask for.
class Reporter {
public:
    /// Runs a command's `work`, and returns the worst status of its cases. An Error that ends the work is
    /// thrown on, and stands in the reports too, so that no earlier one passes for this run's. Throws
    /// InputError if a report cannot be written, or would replace a file of another kind.
    static Status around(const ReportOptions& options, std::string title,
                         const std::function<void(Reporter&)>& work);

    /// For the progress line. Of several, those that pass get one line.
    void expect(std::size_t cases) { cases_ = cases; }

    /// Has `work` fill in the result. An Error that it throws is the case's alone.
    void add(const std::string& name, const std::function<void(CaseResult&, CaseImages&)>& work);

    RunResult& run() { return run_; }

    void print_summary();

private:
    Reporter(const ReportOptions& options, std::string title);
    void write_files();

    const ReportOptions& options_;
    RunResult run_;
    std::size_t cases_ = 1;
    ProgressLine progress_;
    std::optional<HtmlReport> html_;
    Status status_ = fine;
};

}  // namespace pixvet::cli
