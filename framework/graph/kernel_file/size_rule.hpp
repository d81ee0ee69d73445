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

    /// A quotient is rounded up. Throws InputError if a side does not fit an int.
    Size apply(Size input, Size output = {}) const;

    bool is_count() const { return is_count_; }
    /// Whether it is a count of 1 for any image.
    bool is_single() const { return is_count_ && sides_[0].bases.empty() && apply({}).width == 1; }

private:
    struct Side {
        std::vector<int> bases;    ///< factors, as indices into iw, ih, ow, oh
        std::vector<int> numbers;  ///< the other factors
        int over = 1;
    };

    static Side parse_side(std::string_view text, bool is_range);

    std::array<Side, 2> sides_;
    bool is_count_ = false;
};

}  // namespace pixvet
