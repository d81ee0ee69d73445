#pragma once

#include <functional>

#include "runtime/runner.hpp"

namespace pixvet {

/// The reasons, by their keys in the cache.
using FailureNotes = std::map<std::string, std::string>;

/// The optimised kernels of one plan that pixvet-helper or the driver has failed on. That is not the user's
/// error, so a slower form runs. It may have taken a minute to find out, so the cache remembers it.
class OptimiserFailures {
public:
    explicit OptimiserFailures(Runner& runner) : runner_(runner) {}

    /// Does `work`, unless it is known to fail. Returns nothing if it succeeds, and else why not: a line, and
    /// lines of notes. A failure is a SystemError, and other exceptions pass. `subject` has all that decides
    /// the outcome, but for the driver, the helper and their limits.
    std::optional<std::string> attempt(const std::string& subject, const std::function<void()>& work);

    const FailureNotes& found() const { return found_; }

private:
    Runner& runner_;
    FailureNotes found_;
};

/// Call it once the slower forms are built. If those fail too, the fault is in no one kernel, and must not
/// outlast its cure.
void remember(const FailureNotes& failures, Runner& runner);

/// Throws SystemError if the analysis of a kernel that pixvet wrote has passed the helper's limits.
void require_analysed(const ReadyKernel& kernel);

}  // namespace pixvet
