#include <opencv2/imgproc.hpp>
#include <pixvet/kit.hpp>

namespace pixvet::filters {

struct Threshold : Filter {
    enum class Type {
        binary = 0,
        binary_inv = 1,
        trunc = 2,
        tozero = 3,
        tozero_inv = 4
    };  // as cv::ThresholdTypes

    ReadOnlyImage src{this, "src"};
    WriteOnlyImage dst{this, "dst", like(src)};
    Param<float> level{this, "level", 0.5f, {0, 1}, "A colour counts as bright if it is above this"};
    Param<Type> type{this,
                     "type",
                     Type::binary,
                     {"binary", "binary_inv", "trunc", "tozero", "tozero_inv"},
                     "As in OpenCV"};
    Kernel kernel{this, "tone/threshold.cl"};
    Definition definition{this, "Each colour is judged by itself; for black and white, put gray first."};
    Examples examples{this, {"0.2", "0.45"}};

    /// The greatest value that the image can hold and that is not above the level.
    double code(const Stage& stage) const {
        const Depth depth = stage.info(src).depth;
        return depth == Depth::f32 ? stage[level] : std::floor(stage.value(level) * white(depth) + 1e-9);
    }

    void plan(Plan& plan) const override {
        const ImageInfo& info = plan.info(src);
        plan.launch(kernel)
            .bind("level", static_cast<float>(code(plan) / white(info.depth)))
            .bind("cut",
                  static_cast<float>((code(plan) + (info.depth == Depth::f32 ? 0 : 0.5)) / white(info.depth)))
            .bind("colours", colour_mask(info.layout));
    }

    void reference(Reference& r) const override {
        const Depth depth = r.info(src).depth;
        const double scaling_error = depth == Depth::f32 ? 0 : 1e-12;
        cv::threshold(r[src], r[dst], code(r) / white(depth) + scaling_error, 1, static_cast<int>(r[type]));
        keep_alpha(r[src], r[dst]);
    }

    Tolerance tolerance(const Stage& /*stage*/) const override { return exact; }

    bool call_opencv(const Stage& stage, cv::InputArray input, cv::OutputArray output) const override {
        cv::threshold(input, output, code(stage), white(stage.info(src).depth),
                      static_cast<int>(stage[type]));
        return true;
    }
};
PIXVET_FILTER(Threshold, "threshold", "Splits each colour at a level");

}  // namespace pixvet::filters
