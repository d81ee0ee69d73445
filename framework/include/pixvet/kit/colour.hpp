#pragma once

#include <pixvet/plan.hpp>

// A kernel sees each pixel as a float4, whatever its layout. These let one kernel serve gray and colour.

namespace pixvet {

/// 1 for each colour that the layout has, and else 0. A kernel multiplies by it to keep the others at 0.
constexpr std::array<float, 4> colour_mask(Layout layout) {
    const float colour = has_colour(layout) ? 1 : 0;
    return {1, colour, colour, 0};
}

/// A colour as a kernel sees it in that layout: its luma if that is gray, and opaque if it has no alpha.
PIXVET_API std::array<float, 4> as_stored(const Colour& colour, Layout layout);

/// A member of a filter each of whose channels is a weighted sum of R, G, B and A. It needs no other kernel.
class PIXVET_API ColourMatrix {
public:
    /// The weights of R, G, B and A, and then an offset.
    using Row = std::array<double, 5>;
    using Rows = std::array<Row, 4>;
    static constexpr Rows identity{{{1}, {0, 1}, {0, 0, 1}, {0, 0, 0, 1}}};
    static constexpr Row luma{0.299, 0.587, 0.114};

    explicit ColourMatrix(Filter* owner);

    /// The ports have one size, and any formats. A gray source has its value in all of R, G and B, and a gray
    /// result takes the row for R. The source is first blended onto white, unless its alpha is `taken_for`
    /// data.
    void add_to(Plan& plan, const ReadOnlyImage& src, const WriteOnlyImage& dst, Rows rows,
                Alpha taken_for = Alpha::data) const;

private:
    Kernel kernel_;
};

}  // namespace pixvet
