#pragma once

#include "graph/meaning.hpp"
#include "jobs/job_log.hpp"
#include "jobs/options.hpp"
#include "runtime/schedule.hpp"
#include "support/notifier.hpp"

namespace pixvet {

/// What all the jobs or frames of a run share. Nothing changes it once they have begun.
struct RunTask {
    /// Parses the chain, and loads the files of --with. Throws InputError.
    RunTask(const RunOptions& given, const Listener<JobResult>& listener);

    /// With the images that patterns name, from a file for each of `side_files`. Throws InputError.
    SideInputs sides_from(const std::vector<std::string>& files, JobLog& log) const;

    RunSettings settings() const;
    /// Whether --verify or --dump-stages needs each stage's whole images.
    bool inspects_stages() const;
    /// Whether anything is to be said of each stage.
    bool reports_stages() const;
    bool writes_standard_output() const;

    const RunOptions& options;
    Notifier<JobResult> notify;
    Chain chain;
    std::vector<std::string> patterns;    ///< for each of the chain's outputs
    SideInputs sides;                     ///< the images of --with, as they were read; null for a pattern
    std::vector<std::string> side_files;  ///< or patterns
    std::string main_label;               ///< that INPUT feeds
};

}  // namespace pixvet
