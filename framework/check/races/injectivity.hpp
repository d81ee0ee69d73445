#pragma once

#include "check/races/linear.hpp"
#include "check/races/shared_accesses.hpp"

namespace pixvet {

/// Proves, for a range of any size, that two accesses meet only within one work-item. An address is taken as
/// a number whose digits are terms: equal addresses have equal digits, and those lead back to the ids.
class Injectivity {
public:
    enum Result {
        apart,
        same_value,  ///< if they meet, they store one value
        open,
    };

    explicit Injectivity(const RaceScene& scene);

    Result judge(const AccessPair& pair);

private:
    class Meeting;

    /// A quotient and a remainder, which together give their dividend.
    struct Division {
        TermId quotient = no_term;
        TermId remainder = no_term;
    };
    /// All tickets from one counter differ by a multiple of its step, and no two calls get the same.
    struct Ticket {
        TermId first = no_term;  ///< stands for them all
        std::int64_t step = 1;
    };

    void find_divisions();
    void find_tickets();
    /// Where the conditions hold; empty if they never do.
    const std::vector<Range>& ranges_under(TermId condition, TermId other = no_term);
    /// What each iteration adds to a loop's variable, without wrapping; else 0.
    Wide step_of(const LoopVariable& variable, const Loop& loop);

    const RaceScene& scene_;
    Slice program_;
    std::vector<Range> invariants_;
    std::vector<bool> is_uniform_;  // the launch fixes it
    std::array<bool, 3> has_axis_{};
    std::vector<Division> divisions_;
    std::map<TermId, Ticket> tickets_;
    std::map<std::pair<TermId, TermId>, std::vector<Range>> narrowed_;
    Budget budget_{20'000'000};
};

}  // namespace pixvet
