#include <pixvet/kit.hpp>

#include "source.hpp"

namespace pixvet::filters {

struct Chart : Filter {
    Canvas canvas{this};
    WriteOnlyImage dst{this, "dst", canvas.rule()};
    Kernel kernel{this, "sources/chart.cl"};
    Definition definition{this,
                          "The upper half has eight colour bars. Below them are a ramp from black to white, "
                          "and checks of 1, 2, 4 and 8 pixels."};
    Examples examples{this, {"37:11:rgba16", "16:9:r32f", "19:4"}};

    void plan(Plan& plan) const override {
        const Layout layout = plan.info(dst).layout;
        plan.launch(kernel)
            .bind("red", as_stored({1, 0, 0}, layout))
            .bind("green", as_stored({0, 1, 0}, layout))
            .bind("blue", as_stored({0, 0, 1}, layout));
    }

    void reference(Reference& r) const override {
        const int columns = r[canvas.width], rows = r[canvas.height];
        const std::array<cv::Vec3d, 8> bars{
            {{1, 1, 1}, {1, 1, 0}, {0, 1, 1}, {0, 1, 0}, {1, 0, 1}, {1, 0, 0}, {0, 0, 1}, {0, 0, 0}}};
        cv::Mat_<cv::Vec3d> colours(rows, columns);
        colours.forEach([&](cv::Vec3d& colour, const int* at) {
            const int y = at[0], x = at[1], check = 1 << (4 * x / columns);
            colour = 2 * y < rows ? bars[8 * x / columns]
                                  : cv::Vec3d::all(4 * y < 3 * rows ? x / std::max(columns - 1.0, 1.0)
                                                                    : (x / check + y / check) % 2);
        });
        cv::Mat result = colours;
        if (!has_colour(r.info(dst).layout)) cv::transform(colours, result, cv::Matx13d(0.299, 0.587, 0.114));
        r[dst] = joined(result, cv::Mat::ones(rows, columns, CV_64F), r.info(dst).layout);
    }

    // Three for gray's weights and their sum, the ramp's quotient of 2.5 ulps, and a product.
    Tolerance tolerance(const Stage& /*stage*/) const override { return roundings(9); }
};
PIXVET_FILTER(Chart, "chart", "Makes a test chart");

}  // namespace pixvet::filters
