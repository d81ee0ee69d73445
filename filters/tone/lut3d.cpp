#include <algorithm>
#include <pixvet/kit.hpp>

#include "table.hpp"

namespace pixvet::filters {

struct Lut3d : Filter, NeedsWhite {
    enum class Interp { tetrahedral = 0, trilinear = 1 };

    ReadOnlyImage src{this, "src", ReadOnlyImage::colour};
    WriteOnlyImage dst{this, "dst", like(src)};
    Param<std::filesystem::path> file{
        this, "file", "A 3D .cube file, of up to 129 entries a side, with or without a 1D shaper"};
    Param<Interp> interp{
        this, "interp", Interp::tetrahedral, {"tetrahedral", "trilinear"}, "How to read between entries"};
    Param<std::vector<double>> values{
        this, "values", {}, {-1e6, 1e6}, "A small table's entries, in place of a file"};
    Kernel kernel{this, "tone/lut3d.cl"};
    Kernel shaper{this, "tone/lut.cl"};
    Definition definition{this,
                          "An entry is R, G and B, and red changes fastest. With no table, the picture is "
                          "only clipped to black and white."};
    Examples examples{
        this,
        {"values=0|0.08|0.12|1|0.2|0|0.1|0.8|0.4|1|0.85|0.2|0|0.3|0.7|0.8|0.2|0.6|0.1|0.8|0.9|1|0.95|0.85"}};

    CubeFile tables(const Stage& stage) const {
        if (!stage[file].empty()) return load_cube(stage[file], 3);
        Cube cube{.values = stage[values]};
        for (int i = 0; i < 24 && stage[values].empty(); ++i) cube.values.push_back(i / 3 >> i % 3 & 1);
        cube.size = cvRound(std::cbrt(static_cast<double>(cube.values.size()) / 3));
        if (cube.size < 2 || std::ssize(cube.values) != 3 * cube.size * cube.size * cube.size)
            throw InputError("'values' takes 3 * N^3 numbers, where N is at least 2");
        return {.cube = cube};
    }

    void plan(Plan& plan) const override {
        const auto [curves, cube] = tables(plan);
        if (!curves) {
            bind_table(plan.launch(kernel), cube.value());
            return;
        }
        const Temporary shaped = plan.temporary({plan.info(src).size, plan.info(src).layout, Depth::f32});
        bind_table(plan.launch(shaper), *curves)
            .bind("colours", colour_mask(plan.info(src).layout))
            .bind("dst", shaped);
        bind_table(plan.launch(kernel), cube.value()).bind("src", shaped);
    }

    // A corner's weight is the product of its nearness on each axis. In tetrahedra, it is how far the least
    // fraction on its high axes is above the greatest on its low ones.
    void reference(Reference& r) const override {
        const CubeFile both = tables(r);
        const Cube& cube = both.cube.value();
        map_pixels(
            r, src, dst, tolerance_of(both), [&, is_trilinear = r[interp] == Interp::trilinear](cv::Vec4d v) {
                for (int c = 0; c < 3 && both.curves; ++c) v[c] = on_curve(*both.curves, c, v[c]);
                const cv::Vec3d place(place_in(cube, 0, v[0]), place_in(cube, 1, v[1]),
                                      place_in(cube, 2, v[2]));
                cv::Vec3d sum;
                for (int corner = 0; corner < 8; ++corner) {
                    double product = 1, least_high = 1, greatest_low = 0;
                    int entry = 0;
                    for (int axis = 2; axis >= 0; --axis) {
                        const bool is_high = (corner >> axis & 1) != 0;
                        const double part = place[axis] - std::floor(place[axis]);
                        entry = entry * cube.size + (is_high ? cvCeil(place[axis]) : cvFloor(place[axis]));
                        product *= is_high ? part : 1 - part;
                        least_high = is_high ? std::min(least_high, part) : least_high;
                        greatest_low = is_high ? greatest_low : std::max(greatest_low, part);
                    }
                    sum += (is_trilinear ? product : std::max(least_high - greatest_low, 0.0)) *
                           cv::Vec3d(&cube.values[3 * entry]);
                }
                return cv::Vec4d(sum[0], sum[1], sum[2], v[3]);
            });
    }

    /// The most that a result moves when each colour moves by 1.
    static double steepness(const Cube& cube) {
        double sum = 0;
        for (int axis = 0, step = 3; axis < 3; ++axis, step *= cube.size) {
            double most = 0;
            for (int i = 0; i < std::ssize(cube.values); ++i)
                if (i / step % cube.size > 0)
                    most = std::max(most, std::abs(cube.values[i] - cube.values[i - step]));
            sum += most * (cube.size - 1) / (cube.most[axis] - cube.least[axis]);
        }
        return sum;
    }

    // A shaper's result is rounded in its entries, weights, products and sum, and four times more on the way
    // to a place in the cube. The cube magnifies that even where the shaper is flat.
    static Tolerance tolerance_of(const CubeFile& both) {
        const Cube& cube = both.cube.value();
        if (!both.curves) return table_tolerance(cube);
        double largest = std::abs(cube.least[0]);
        for (const double value : both.curves->values) largest = std::max(largest, std::abs(value));
        return {table_tolerance(cube).arithmetic + roundings(8 * largest * steepness(cube)).arithmetic};
    }

    Tolerance tolerance(const Stage& stage) const override { return tolerance_of(tables(stage)); }
};
PIXVET_FILTER(Lut3d, "lut3d", "Grades colours by a 3D lookup table");

}  // namespace pixvet::filters
