#pragma once

#include "check/groups/touches.hpp"
#include "check/races/shared_accesses.hpp"

namespace pixvet {

/// The clashes among some work-items, which are run one by one.
struct RaceSample {
    std::vector<Extent> items;  ///< a touch's item is an index of these
    std::vector<Clash> clashes;
    bool is_complete = false;  ///< every work-item of the launch was run, and every clash is here
};

/// Neighbours at the corners and in the middle of the range, and in the next group. Then all the others, if
/// they are few.
std::vector<Extent> items_worth_trying(const NDRange& range);

/// Runs the accesses of `pairs`. The launch has a range.
RaceSample sample_races(const RaceScene& scene, std::span<const AccessPair> pairs, std::vector<Extent> items,
                        std::int64_t steps);

}  // namespace pixvet
