#pragma once

#include "check/symbolic/path.hpp"

namespace pixvet {

/// Reasons about a kernel's integers as polynomials, for launches whose sizes are not known.
class Algebra {
public:
    /// The arguments must outlive this. The summary's contracts are taken to hold.
    Algebra(const Summary& summary, const GroupTerms& group, const Prover& prover);
    Algebra(const Algebra&) = delete;
    Algebra& operator=(const Algebra&) = delete;

    const Summary& summary() const { return summary_; }
    const Terms& terms() const { return atoms_.terms(); }
    Atoms& atoms() { return atoms_; }

    /// Gives `work` a share of the budget. Nothing comes of it if it passes a limit. Work that `is_last` gets
    /// its share even if the budget is spent.
    template <class Work>
    std::optional<Needs> attempt(Work work, bool is_last = false) try {
        share_ = Budget(is_last ? steps_per_attempt : std::min(total_.left(), steps_per_attempt));
        return work();
    } catch (const TooComplex&) {
        return std::nullopt;
    }
    /// Throws TooComplex once that share is used up.
    void spend(std::int64_t steps);

    /// With no_term, it has only the contracts.
    Path& path(TermId condition);

    /// What keeps `fault` from being true where `reach` is.
    std::optional<Needs> refute(TermId reach, TermId fault);

    /// Whether everyday launches can meet it.
    bool is_plausible(const Need& need);

    /// Whether some value was taken not to overflow.
    bool assumes_no_overflow() const { return assumes_no_overflow_; }
    void assume_no_overflow() { assumes_no_overflow_ = true; }

    Polynomial item(int axis) { return atoms_.make(Atom::leaf, group_.item[axis]); }
    Polynomial global_size(int axis) { return atoms_.of_input(terms()[group_.exists[axis]].operands[1]); }
    Polynomial local_size(int axis) { return atoms_.of_input(group_.size[axis]); }

    // induction.cpp
    /// A variable that has one step, in terms of its loop's iteration.
    std::optional<Form> closed_form(TermId variable);
    /// The value of an Op::exit, if its loop's count is known.
    std::optional<Form> final_value(TermId exit);
    /// What its loop tells of an iteration, or of a variable that has no closed form.
    std::vector<Form> loop_facts(AtomId id);

private:
    struct Count {
        Form iterations;  ///< that are followed by another
        TermId test = no_term;
        bool is_exact = false;  ///< else there may be fewer
    };
    static constexpr std::int64_t steps_per_attempt = 6000;

    Path& loop_path(LoopId loop, bool goes_on);
    bool is_invariant(const Polynomial& value, LoopId loop) const;
    std::optional<Count> count_by(TermId test, LoopId loop);
    const std::vector<Count>& counts_of(LoopId loop);

    const Summary& summary_;
    const GroupTerms& group_;
    Atoms atoms_;
    Budget total_{400'000};
    Budget share_{steps_per_attempt};
    bool assumes_no_overflow_ = false;
    std::map<TermId, Path> paths_;
    std::map<std::pair<LoopId, bool>, Path> loop_paths_;
    std::map<Need, bool> plausible_;
    std::map<TermId, std::optional<Form>> closed_forms_;
    std::map<LoopId, std::vector<Count>> counts_;
    std::map<AtomId, std::vector<Form>> loop_facts_;
};

}  // namespace pixvet
