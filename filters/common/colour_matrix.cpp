#include "common/colour_matrix.hpp"

namespace pixvet::filters {

void ColourMatrix::add_to(Plan& plan, Layout from, Layout to, Rows rows, Alpha taken_for) const {
    if (!has_colour(to)) rows[1] = rows[2] = {};
    if (!has_alpha(to)) rows[3] = {0, 0, 0, 0, 1};
    for (Row& row : rows) {
        if (!has_colour(from)) row = {row[0] + row[1] + row[2], 0, 0, row[3], row[4]};
        if (!has_alpha(from)) row = {row[0], row[1], row[2], 0, row[3] + row[4]};
    }
    Pass& pass = plan.launch(kernel_).bind("kind", taken_for);
    const std::array names{"from_red", "from_green", "from_blue", "from_alpha", "offset"};
    for (std::size_t column = 0; column < names.size(); ++column) {
        std::array<float, 4> weights{};
        for (std::size_t row = 0; row < 4; ++row) weights[row] = static_cast<float>(rows[row][column]);
        pass.bind(names[column], weights);
    }
}

}  // namespace pixvet::filters
