#pragma once

#include <memory>
#include <pixvet/error.hpp>
#include <vector>

#include "check/program.hpp"
#include "check/proof/prover.hpp"

namespace pixvet {

/// A complete launch of one kernel that is proven safe, but for its guards. Only a Checker can make one.
class CheckedLaunch {
public:
    /// Its `resolved` text is what was proven.
    const Program& program() const { return *program_; }
    const Summary& summary() const { return *summary_; }
    const Signature& signature() const { return summary_->signature; }
    const Launch& launch() const { return launch_; }
    const Report& report() const { return report_; }
    /// The accesses that are not proven, in order. The kernel may run only with a test around each.
    const std::vector<RuntimeGuard>& guards() const { return guards_; }
    /// Whether the proof holds only for text that is written back from the IR, and not for the source's own.
    bool needs_writing_back() const { return needs_writing_back_; }

    /// As in check/proof/termination.hpp. Infinite unless the launch is proven safe.
    double most_iterations() const { return most_iterations_; }
    const std::shared_ptr<const Program>& shared_program() const { return program_; }

    /// The same launch, judged for the source's own text. Throws as Checker::admit() does.
    CheckedLaunch as_written(Solver solver) const;

private:
    friend class Checker;
    CheckedLaunch(std::shared_ptr<const Program> program, const Summary& summary, Launch launch,
                  Report report, std::vector<RuntimeGuard> guards, bool needs_writing_back,
                  double most_iterations)
        : program_(std::move(program)),
          summary_(&summary),
          launch_(std::move(launch)),
          report_(std::move(report)),
          guards_(std::move(guards)),
          needs_writing_back_(needs_writing_back),
          most_iterations_(most_iterations) {}

    std::shared_ptr<const Program> program_;
    const Summary* summary_;
    Launch launch_;
    Report report_;
    std::vector<RuntimeGuard> guards_;
    bool needs_writing_back_;
    double most_iterations_;
};

/// Judges launches of one kernel, from its summary. It remembers the last ones, and is for one thread at a
/// time.
class Checker {
public:
    /// `summary` is one of the program's kernels.
    Checker(std::shared_ptr<const Program> program, const Summary& summary, Solver solver);
    Checker(const Checker&) = delete;
    Checker& operator=(const Checker&) = delete;
    ~Checker();

    const Summary& summary() const { return summary_; }

    /// Throws InputError for a range whose ids do not fit an int.
    Report check(const Launch& launch) const;

    /// The accesses of the launch that are not proven, and that a test can be put around.
    std::vector<RuntimeGuard> guards_for(const Launch& launch) const;

    /// For a launch without sizes or a range: judges all that meet the assumptions in docs/assumptions.md.
    Report check_all_sizes(const Launch& launch) const;

    /// Whether it is proven that a launch is as good as one of just `needed` work-items: the kernel does not
    /// ask for the range, and the other work-items write to no image or global buffer and get to no guard.
    /// The launch has a range.
    bool extra_items_are_idle(const Launch& launch, const Extent& needed) const;

    /// Throws RefusedError if the launch is unsafe, leaves an output unwritten, or has a doubt that no guard
    /// can settle and that is neither suppressed nor `trusted`. It has a range and a device.
    CheckedLaunch admit(Launch launch) const;

private:
    struct State;

    std::shared_ptr<const Program> program_;
    const Summary& summary_;
    Solver solver_;
    std::unique_ptr<State> state_;
};

/// The error that shows why a launch is not admitted.
RefusedError refusal(const Report& report);

}  // namespace pixvet
