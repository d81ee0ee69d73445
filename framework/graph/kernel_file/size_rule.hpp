#pragma once

#include <array>
#include <pixvet/image.hpp>
#include <string_view>
#include <vector>

namespace pixvet {

/// A size whose sides may follow from those of an input and an output.
class SizeRule {
public:
    /// Reads such as "640x480", "iw/2xih/2" or "hd720", or a count such as "iw*ih", whose height is 1. A size
    /// that `is_range` may also use `ow` and `oh`. Throws InputError.
    SizeRule(std::string_view text, bool is_range);

    /// A fraction is rounded up. Throws InputError if a side does not fit an int.
    Size apply(Size input, Size output = {}) const;

    bool is_count() const { return is_count_; }
    /// Whether it is a count of 1 for any image.
    bool is_single() const { return is_count_ && sides_[0] == "1"; }

private:
    std::array<std::string, 2> sides_;  // expressions
    bool is_count_ = false;
};

}  // namespace pixvet
