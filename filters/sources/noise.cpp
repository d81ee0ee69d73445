#include <pixvet/kit.hpp>

#include "source.hpp"

namespace pixvet::filters {

struct Noise : Filter {
    Canvas canvas{this};
    Param<int> seed{this, "seed", 0, {0, 2147483647}, "Each gives other pixels"};
    WriteOnlyImage dst{this, "dst", canvas.rule()};
    Kernel kernel{this, "sources/noise.cl"};
    Definition definition{
        this, "Each colour is uniform from black to white, and the same on every device. Alpha is opaque."};
    Examples examples{this, {"37:3:rgba16:7", "5:9:r32f", "8:8:ra8"}};

    int bits(const Stage& stage) const { return 8 * (1 + static_cast<int>(stage.info(dst).depth)); }

    void plan(Plan& plan) const override {
        const ImageInfo& info = plan.info(dst);
        plan.launch(kernel)
            .bind("bits", bits(plan))
            .bind("step", static_cast<float>(info.depth == Depth::f32 ? 0x1p-24 : 1 / white(info.depth)))
            .bind("colours", colour_mask(info.layout));
    }

    static std::uint32_t mixed(std::uint32_t x) {
        for (const auto& [shift, factor] : {std::pair{16, 0x7feb352dU}, {15, 0x846ca68bU}, {16, 1U}})
            x = (x ^ (x >> shift)) * factor;
        return x;
    }

    void reference(Reference& r) const override {
        const ImageInfo& info = r.info(dst);
        const int channels = has_colour(info.layout) ? 3 : 1;
        const double top = std::exp2(bits(r)) - (info.depth == Depth::f32 ? 0 : 1);
        cv::Mat_<double> values(info.size.height, info.size.width * channels);
        values.forEach([&, start = mixed(r[seed]), dropped = 32 - bits(r)](double& value, const int* at) {
            value = (mixed(mixed(start + at[0]) + at[1] / channels * 4 + at[1] % channels) >> dropped) / top;
        });
        r[dst] = joined(values.reshape(channels), cv::Mat::ones(info.size.height, info.size.width, CV_64F),
                        info.layout);
    }

    Tolerance tolerance(const Stage& /*stage*/) const override { return exact; }
};
PIXVET_FILTER(Noise, "noise", "Makes a picture of random pixels");

}  // namespace pixvet::filters
