#pragma once

#include "compare/report/html.hpp"
#include "support/notifier.hpp"

namespace pixvet {

/// Tells of each case as it ends, and writes the reports that the options ask for.
class Reporter {
public:
    /// Gives the cases that `work` adds. An Error that ends the work is thrown on, as ReportOptions
    /// describes.
    static SuiteResult around(const ReportOptions& options, const Listener<CaseResult>& listener,
                              std::string title, const std::function<void(Reporter&)>& work);

    /// For the progress.
    void expect(std::size_t cases) { cases_ = cases; }

    /// Has `work` fill in the result. An Error that it throws is the case's alone.
    void add(const std::string& name, const std::function<void(CaseResult&, CaseImages&)>& work);

    SuiteResult& run() { return run_; }
    const Notifier<CaseResult>& notify() const { return notify_; }

private:
    Reporter(const ReportOptions& options, const Listener<CaseResult>& listener, std::string title);
    void write_files();

    const ReportOptions& options_;
    Notifier<CaseResult> notify_;
    SuiteResult run_;
    std::size_t cases_ = 1;
    std::optional<HtmlReport> html_;
};

}  // namespace pixvet
