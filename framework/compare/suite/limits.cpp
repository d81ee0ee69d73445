#include "compare/suite/limits.hpp"

#include <algorithm>

#include "graph/measured.hpp"

namespace pixvet {

Thresholds CaseLimits::for_values() const {
    return {.max_diff = test_.inherits_max_diff ? std::nullopt : given_.max_diff,
            .max_percent = given_.max_percent,
            .max_relative = given_.max_relative,
            .max_ulps = given_.max_ulps};
}

Thresholds CaseLimits::of(const std::string& label) const {
    const std::optional<ValuePort> value = value_labelled(chain_, label);
    if (!value) return given_;
    Thresholds limits = for_values();
    const auto is_picture = [&](const std::string& output) { return !value_labelled(chain_, output); };
    if (label != test_.output && std::ranges::any_of(outputs_of(chain_), is_picture)) limits.max_diff.reset();
    if (value->is_list) limits.max_percent.reset();  // most of its room is unused
    return limits;
}

}  // namespace pixvet
