#include <opencv2/imgproc.hpp>
#include <pixvet/kit.hpp>

#include "resampling.hpp"

namespace pixvet::filters {

template <bool Up>
struct Pyramid : Filter {
    static int scaled(int side) { return Up ? 2 * side : (side + 1) / 2; }

    ReadOnlyImage src{this, "src"};
    WriteOnlyImage dst{this, "dst", [this](const Stage& stage) {
                           ImageInfo info = stage.info(src);
                           info.size = {scaled(info.size.width), scaled(info.size.height)};
                           return info;
                       }};
    Definition definition{
        this,
        concat("As cv::pyr", Up ? "Up" : "Down",
               ": the weights are 1, 4, 6, 4 and 1 on the larger picture, whose border is reflect101.")};

    static Taps taps(int sources) {
        const int period = std::max(2 * (Up ? 2 * sources : sources) - 2, 1);
        return {scaled(sources), [&](int i, const Taps::Add& add) {
                    for (int k = -2; k <= 2; ++k) {
                        const int turn = std::abs((Up ? i : 2 * i) + k) % period,
                                  place = std::min(turn, period - turn);
                        if (!Up || place % 2 == 0)
                            add(Up ? place / 2 : place, std::array{6, 4, 1}[std::abs(k)]);
                    }
                }};
    }

    void plan(Plan& plan) const override {
        plan.resample(taps(plan.info(src).size.width), taps(plan.info(src).size.height));
    }

    void reference(Reference& r) const override {
        cv::Mat result;
        call_opencv(r, premultiplied(r, src), result);
        set_from_premultiplied(r, dst, result, scale_of(alpha_of(r[src])));
    }

    Tolerance tolerance(const Stage& stage) const override {
        return resampling_tolerance(stage.info(src), taps(stage.info(src).size.width),
                                    taps(stage.info(src).size.height));
    }

    bool call_opencv(const Stage& /*stage*/, cv::InputArray input, cv::OutputArray output) const override {
        // OpenCV 4.6's kernel for these reads one byte beyond the image, which is a fault on NVIDIA's GPUs.
        if (Up && input.isUMat() && input.type() == CV_8U) return false;
        (Up ? cv::pyrUp : cv::pyrDown)(input, output, {}, cv::BORDER_DEFAULT);
        return true;
    }
};

using PyrDown = Pyramid<false>;
using PyrUp = Pyramid<true>;
PIXVET_FILTER(PyrDown, "pyr_down", "Blurs and halves the picture");
PIXVET_FILTER(PyrUp, "pyr_up", "Doubles the picture and blurs it");

}  // namespace pixvet::filters
