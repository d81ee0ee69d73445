#include <pixvet/kit/colour.hpp>

namespace pixvet {

std::array<float, 4> as_stored(const Colour& colour, Layout layout) {
    const auto [red, green, blue, alpha] = colour;
    const auto opacity = static_cast<float>(has_alpha(layout) ? alpha : 1);
    if (!has_colour(layout))
        return {static_cast<float>(0.299 * red + 0.587 * green + 0.114 * blue), 0, 0, opacity};
    return {static_cast<float>(red), static_cast<float>(green), static_cast<float>(blue), opacity};
}

ColourMatrix::ColourMatrix(Filter* owner) : kernel_(owner, "pixvet/colour_matrix.cl") {}

void ColourMatrix::add_to(Plan& plan, const ReadOnlyImage& src, const WriteOnlyImage& dst, Rows rows,
                          Alpha taken_for) const {
    const Layout from = plan.info(src).layout;
    const Layout to = plan.info(dst).layout;
    if (!has_colour(to)) rows[1] = rows[2] = {};
    if (!has_alpha(to)) rows[3] = {0, 0, 0, 0, 1};
    for (Row& row : rows) {
        if (!has_colour(from)) row = {row[0] + row[1] + row[2], 0, 0, row[3], row[4]};
        if (!has_alpha(from)) row = {row[0], row[1], row[2], 0, row[3] + row[4]};
    }
    Pass& pass = plan.launch(kernel_)
                     .bind("src", src)
                     .bind("dst", dst)
                     .bind("kind", taken_for)
                     .over(plan.info(dst).size);
    const std::array names{"from_red", "from_green", "from_blue", "from_alpha", "offset"};
    for (std::size_t column = 0; column < names.size(); ++column) {
        std::array<float, 4> weights{};
        for (std::size_t row = 0; row < 4; ++row) weights[row] = static_cast<float>(rows[row][column]);
        pass.bind(names[column], weights);
    }
}

}  // namespace pixvet
