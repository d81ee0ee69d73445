#pragma once

#include "graph/chain.hpp"

namespace pixvet {

/// The filter that does what a pass has declared. It is built in, whoever has declared that.
struct Operation : Filter {
    /// `dst` is like `src`, but for its size.
    explicit Operation(const std::function<Size(Size)>& resized = std::identity());

    ReadOnlyImage src{this, "src"};
    WriteOnlyImage dst;

    void reference(Reference& reference) const final;
    Tolerance tolerance(const Stage& /*stage*/) const final { return exact; }
};

/// From the label "src" to "dst".
FilterUse use_of_operation(std::shared_ptr<const Filter> operation, const FilterUse& declarer);

/// Throws std::invalid_argument unless `value` is from 1 to `most`.
void require_count(std::int64_t value, int most, std::string_view what);

}  // namespace pixvet
