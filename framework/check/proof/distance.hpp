#pragma once

#include "check/model/terms.hpp"

namespace pixvet {

/// Numbers from `low` to `high`.
struct Distance {
    double low = 0;
    double high = 0;
};

/// Holds the value of `target` less the work-item's id on `axis`, where `ids` has those ids and `ranges`
/// holds for all of them. It is narrow if the value is that id plus a little, under each choice that the
/// ranges leave open.
Distance distance_from_item(const Terms& terms, TermId target, int axis, const Range& ids,
                            const std::vector<Range>& ranges);

}  // namespace pixvet
