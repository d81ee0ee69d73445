#pragma once

#include "compiler/passes/affine.hpp"
#include "compiler/passes/pixel_function.hpp"
#include "compiler/passes/uniformity.hpp"

namespace pixvet::lower {

/// A copy of a pixel function for work-items far from the border, with its loops unrolled.
///
/// Each test of a position against 0 or a size, be it the sampler's or the author's own, is given the outcome
/// that it has in the middle of a large image. What that takes of x and y makes up the bounds. What it takes
/// of a computed position, such as a rotation's, is left to a `require` marker.
///
/// The *exterior* is for work-items whose computed positions are beyond the image: it requires that they read
/// no pixel there.
class Interior {
public:
    /// The most instructions that unrolling ever leaves.
    static constexpr unsigned most_unrolled = 4000;

    Interior(Unit& unit, const PixelFunction& pixel, unsigned unroll_limit = most_unrolled,
             bool is_exterior = false);

    /// Whether it has computed positions, and might have an exterior.
    bool has_computed_positions() const { return positions_ > 2; }
    /// Whether its requirements can never be met.
    bool always_declines() const;

    /// The share of the function's instructions that unrolling has added, from 0 to 1.
    double unrolled_share() const { return unrolled_share_; }

    /// One that writes its own pixel then always does.
    Function& function() { return function_; }

    /// What a row of neighbouring work-items has in common.
    struct RowFacts {
        ValueSet same_outcome;  ///< comparisons of two values that both go up with x
        ValueSet side_by_side;  ///< loads whose x goes up or down with the work-item's, within the image
        ValueSet reversed;      ///< those for which it goes down
    };

    /// May narrow the bounds.
    RowFacts row_facts();

    /// Takes out the markers of positions. Call it last.
    std::vector<Bound> finish();

private:
    /// A form that is not negative, without its constant.
    using Fact = std::tuple<int, std::int64_t, std::map<Affine::Size, std::int64_t>>;

    Affine last_pixel(int image, unsigned axis) const;
    bool unroll(unsigned limit);
    bool decide_tests();
    std::optional<bool> outcome(AffineForms& forms, llvm::ICmpInst& test);
    bool assume(const std::vector<Affine>& naturals);
    bool mark_computed_positions();
    void require_new_facts();
    void require_no_computed_load();

    Unit& unit_;
    Function& function_;
    std::map<Fact, std::int64_t> facts_;     // with the least constant
    std::map<Fact, std::int64_t> required_;  // those that have their marker
    int positions_ = 2;
    double unrolled_share_ = 0;
};

}  // namespace pixvet::lower
