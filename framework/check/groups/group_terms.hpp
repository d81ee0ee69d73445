#pragma once

#include <vector>

#include "check/model/builder.hpp"
#include "check/summary.hpp"

namespace pixvet {

/// CLK_LOCAL_MEM_FENCE and CLK_GLOBAL_MEM_FENCE, as Clang defines them.
constexpr int local_fence = 1;
constexpr int global_fence = 2;

/// Whether a barrier's flags are certain to have that one.
inline bool has_fence(const Range& flags, int fence) {
    return flags.single() && (flags.lo & fence) != 0;
}

/// The terms that place a work-item in its group, on each axis.
struct GroupTerms {
    explicit GroupTerms(Builder& build);

    std::array<TermId, 3> item{};
    std::array<TermId, 3> size{};
    std::array<TermId, 3> group_id{};
    std::array<TermId, 3> exists{};  ///< the work-item is in the range, as all of a group are
};

/// For each term of the slice, whether two work-items of one group may give it different values in one
/// iteration.
std::vector<bool> find_varying(const Slice& program, const std::vector<Range>& invariants,
                               const GroupTerms& group, std::span<const Flow> local_loads);

/// Whether a work-item that gets to `site` gets to `other` too, in the same iteration of that one's loops.
bool implies_reach(const Terms& terms, const Site& site, const Site& other);

/// How the barriers with a local fence order two accesses to local memory, if all of a group make them alike.
struct BarrierOrder {
    bool within_iteration = false;     ///< of the loops around both
    bool across_iterations = false;    ///< the later access, before the earlier one of a later iteration
    bool into_next_iteration = false;  ///< the earlier access, before the later one of a later iteration
};
BarrierOrder barrier_order(const Summary& summary, const std::vector<Range>& invariants, const Site& one,
                           const Site& other);

}  // namespace pixvet
