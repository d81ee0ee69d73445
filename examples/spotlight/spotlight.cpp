#include <pixvet/kit.hpp>

using namespace pixvet;

struct Light {
    float radius;
    Vec<float, 3> colour;  // with float[3] here, the launch is refused
    Vec<float, 2> centre;
};
PIXVET_STRUCT(Light, radius, colour, centre);

struct Spotlight : Filter {
    ReadOnlyImage src{this, "src"};
    WriteOnlyImage dst{this, "dst", like(src)};
    Param<float> radius{this, "radius", 200, {1, 10000}, "Where the light is at half strength, in pixels"};
    Param<float> warmth{this, "warmth", 0.25, {0, 1}, "How much blue the light lacks"};
    Kernel kernel{this, "spotlight.cl"};

    void plan(Plan& plan) const override {
        const auto [width, height] = plan.info(src).size;
        const Light light{plan[radius],
                          {1, 1 - plan[warmth] / 2, 1 - plan[warmth]},
                          {static_cast<float>(width) / 2, static_cast<float>(height) / 2}};
        plan.launch(kernel).bind("light", light);
    }

    void reference(Reference& r) const override {
        cv::Mat_<double> falloff(r[src].size());
        falloff.forEach([&](double& value, const int* at) {
            const cv::Vec2d from_centre(at[1] - (falloff.cols - 1) / 2.0, at[0] - (falloff.rows - 1) / 2.0);
            value = 1 / (1 + from_centre.dot(from_centre) / r[radius] / r[radius]);
        });
        const cv::Mat lamp(r[src].size(), r[src].type(), cv::Scalar(1, 1 - r[warmth] / 2.0, 1.0 - r[warmth]));
        r[dst] = r[src].mul(lamp).mul(repeated(falloff, r[src].channels()));
        keep_alpha(r[src], r[dst]);
    }

    // OpenCL allows a division 5 roundings. The distance's is squared, and the other steps add 6.
    Tolerance tolerance(const Stage& /*stage*/) const override { return roundings(2 * 5 + 5 + 6); }
};
PIXVET_FILTER(Spotlight, "spotlight", "Lights the centre with a warm lamp");
