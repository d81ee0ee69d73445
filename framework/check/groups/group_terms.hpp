#pragma once

#include <vector>

#include "check/model/builder.hpp"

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
                               const GroupTerms& group);

}  // namespace pixvet
