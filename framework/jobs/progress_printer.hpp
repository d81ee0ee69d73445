#pragma once

#include "jobs/workers.hpp"
#include "support/progress.hpp"

namespace pixvet {

/// Prints what jobs have logged, above a progress bar. For one thread.
class ProgressPrinter {
public:
    /// `total` is 0 if it is not known. One job alone has no bar.
    ProgressPrinter(const RunTask& task, std::size_t total, std::string unit);

    void print(const JobLog& log);
    void show_progress(std::size_t done);
    ProgressBar& bar() { return bar_; }

    /// Wipes the bar, and counts the notes that were too many to show.
    void finish();

private:
    const RunTask& task_;
    bool has_bar_;
    ProgressBar bar_;
    std::vector<Notice> notices_;               // that have been shown
    std::map<std::string, std::size_t> notes_;  // how often each has come
};

}  // namespace pixvet
