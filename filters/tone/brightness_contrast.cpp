#include <pixvet/kit.hpp>

namespace pixvet::filters {

struct BrightnessContrast : Filter {
    ReadOnlyImage src{this, "src"};
    WriteOnlyImage dst{this, "dst", like(src)};
    Param<float> brightness{this, "brightness", 0, {-1, 1}, "What is added"};
    Param<float> contrast{this, "contrast", 1, {0, 100}, "The gain about middle gray"};
    ColourMatrix mixer{this};
    Definition definition{this, "Each colour becomes (colour - 0.5) * contrast + 0.5 + brightness."};
    Examples examples{this, {"-0.2:0.5", "0.1:1.5"}};

    void plan(Plan& plan) const override {
        ColourMatrix::Rows rows = ColourMatrix::identity;
        for (int c = 0; c < 3; ++c) {
            rows[c][c] = plan.value(contrast);
            rows[c][4] = (1 - plan.value(contrast)) / 2 + plan.value(brightness);
        }
        mixer.add_to(plan, src, dst, rows);
    }

    void reference(Reference& r) const override {
        r[dst] =
            (r[src] - cv::Scalar::all(0.5)) * r.value(contrast) + cv::Scalar::all(0.5 + r.value(brightness));
        keep_alpha(r[src], r[dst]);
    }

    // The gain and its product; and the offset and the sum, which are up to contrast / 2 + 1.5 more.
    Tolerance tolerance(const Stage& stage) const override {
        return roundings(4 * stage.value(contrast) + 3);
    }

    bool call_opencv(const Stage& stage, cv::InputArray input, cv::OutputArray output) const override {
        const double offset =
            (0.5 + stage.value(brightness) - stage.value(contrast) / 2) * white(stage.info(src).depth);
        if (input.isUMat())
            input.getUMat().convertTo(output, -1, stage.value(contrast), offset);
        else
            input.getMat().convertTo(output, -1, stage.value(contrast), offset);
        return true;
    }
};
PIXVET_FILTER(BrightnessContrast, "brightness_contrast", "Shifts and scales the colours");

}  // namespace pixvet::filters
