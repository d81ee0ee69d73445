#include <pixvet/kit.hpp>

#include "table.hpp"

namespace pixvet::filters {

struct Lut : Filter, NeedsWhite {
    ReadOnlyImage src{this, "src"};
    WriteOnlyImage dst{this, "dst", like(src)};
    Param<std::vector<double>> values{
        this, "values", {0, 1}, {-1e6, 1e6}, "The results for evenly spaced values from black to white"};
    Param<std::filesystem::path> file{this, "file",
                                      "A 1D .cube file with a curve for each colour, in place of values"};
    Kernel kernel{this, "tone/lut.cl"};
    Definition definition{
        this,
        "The curve is straight between its points, and flat beyond its ends. Gray takes a file's red curve."};
    Examples examples{this, {"0.9|0.1|0.3|1|0.5", "0|0.15|0.5|0.85|1"}};

    Cube table(const Stage& stage) const {
        if (!stage[file].empty()) return load_cube(stage[file], 1).curves.value();
        Cube cube{.dimensions = 1, .size = static_cast<int>(stage[values].size())};
        if (cube.size < 2) throw InputError("'values' needs at least two numbers");
        for (const double value : stage[values]) cube.values.insert(cube.values.end(), 3, value);
        return cube;
    }

    void plan(Plan& plan) const override {
        bind_table(plan.launch(kernel), table(plan)).bind("colours", colour_mask(plan.info(src).layout));
    }

    void reference(Reference& r) const override {
        const Cube cube = table(r);
        map_pixels(r, src, dst, table_tolerance(cube), [&](cv::Vec4d v) {
            for (int c = 0; c < 3; ++c) v[c] = on_curve(cube, c, v[c]);
            return v;
        });
    }

    Tolerance tolerance(const Stage& stage) const override { return table_tolerance(table(stage)); }

    bool call_opencv(const Stage& stage, cv::InputArray input, cv::OutputArray output) const override {
        return stage[file].empty() &&
               look_up(input, output, [cube = table(stage)](double v) { return on_curve(cube, 0, v); });
    }
};
PIXVET_FILTER(Lut, "lut", "Passes each colour through a curve");

}  // namespace pixvet::filters
