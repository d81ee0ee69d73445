#pragma once

#include <pixvet/plan.hpp>

namespace pixvet::filters {

/// A member of a filter from `src` to `dst`, each of whose channels is a weighted sum of R, G, B and A.
class ColourMatrix {
public:
    /// The weights of R, G, B and A, and then an offset.
    using Row = std::array<double, 5>;
    using Rows = std::array<Row, 4>;
    static constexpr Rows identity{{{1}, {0, 1}, {0, 0, 1}, {0, 0, 0, 1}}};
    static constexpr Row luma{0.299, 0.587, 0.114};

    explicit ColourMatrix(Filter* owner) : kernel_(owner, "colour/matrix.cl") {}

    /// A gray source has its value in all of R, G and B, and a gray result takes the row for R. The source is
    /// first blended onto white, unless its alpha is `taken_for` data.
    void add_to(Plan& plan, Layout from, Layout to, Rows rows, Alpha taken_for = Alpha::data) const;

private:
    Kernel kernel_;
};

}  // namespace pixvet::filters
