#pragma once

#include <functional>
#include <span>
#include <vector>

#include "check/model/terms.hpp"
#include "check/proof/budget.hpp"

namespace pixvet {

/// A block of work-items: a range of ids, less the offset, on each axis.
using Box = std::array<Range, 3>;

/// Runs the terms iteration by iteration, for one work-item or for a box of them at once. Data stays unknown,
/// so each value is a range; for one work-item, integers that depend on no data are exact.
class Executor {
public:
    /// Called with the values of all terms. `certain` tells that every work-item of the box runs this
    /// iteration if it enters the loop. Returns whether to go on.
    using Observer = std::function<bool(const std::vector<Range>& values, bool certain)>;

    /// A place in the program; see Site.
    struct Mark {
        LoopId loop = no_loop;
        LoopId after = no_loop;
        int order = 0;
        /// Free terms that the observer pins here. What is computed from them waits for that.
        std::vector<TermId> defined;
    };
    /// Called with a mark's index, `certain` as above, and a number that stands for the loops' iterations.
    using MarkObserver = std::function<void(int mark, bool certain, std::uint64_t iteration)>;

    struct Plan {
        std::vector<Mark> marks;
        std::vector<TermId> pinned;  ///< terms that are not evaluated, but given their values by pin()
    };

    /// `terms` are sliced with Loops::ending, and `invariants` hold for every work-item. Both must outlive
    /// this.
    Executor(const Terms& terms, const std::vector<Range>& invariants, const Plan& plan = {});

    const std::vector<Range>& values() const { return values_; }
    void pin(TermId term, const Range& value) { values_[term] = value; }

    /// Calls `observer` at each mark, whether or not its condition holds.
    ///
    /// In the loops that are `abridged`, two iterations may stand for a long run of them that is sure to go
    /// on. Each has the values of that whole run, so the two show every pair of neighbours in it.
    void trace(const Box& box, const MarkObserver& observer, Budget& budget,
               std::span<const LoopId> abridged = {});

    /// Calls `observer` at the end of each iteration of `loop`. A loop that outlasts the budget ends with one
    /// uncertain iteration that stands for all the rest.
    void run(const Box& box, LoopId loop, const Observer& observer, Budget& budget);

private:
    struct Step {
        TermId term = no_term;  ///< to evaluate, or
        LoopId loop = no_loop;  ///< to run, or
        int mark = -1;
    };
    struct Run;

    bool run_body(LoopId id, bool certain, Run& run);
    bool run_loop(LoopId id, bool certain, Run& run);
    /// What holds each variable's values in `count` iterations after the one that `coming` is for.
    std::vector<Range> advanced(LoopId id, const std::vector<Range>& coming, std::int64_t count) const;
    void set_variables(LoopId id, const std::vector<Range>& coming, std::int64_t count);
    std::int64_t count_sure_iterations(LoopId id, const std::vector<Range>& coming, const Run& run);

    const Terms& terms_;
    const std::vector<Range>& invariants_;
    std::vector<std::vector<Step>> bodies_;   // by loop
    std::vector<std::vector<TermId>> exits_;  // by loop
    std::vector<bool> has_marks_;             // by loop, with those inside it
    std::vector<Range> values_;
};

}  // namespace pixvet
