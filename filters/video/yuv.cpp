#include "yuv.hpp"

namespace pixvet::filters {

struct FromYuv : Filter, NeedsWhite {
    enum class Result { same = 0, floats = 1 };

    ReadOnlyImage luma{this, "luma", ReadOnlyImage::gray};
    ReadOnlyImage chroma{this, "chroma", ReadOnlyImage::gray};
    WriteOnlyImage dst{this, "dst", [this](const Stage& stage) {
                           return ImageInfo{
                               stage.info(luma).size, Layout::rgb,
                               stage[depth] == Result::floats ? Depth::f32 : stage.info(luma).depth};
                       }};
    YuvForm form{this};
    Param<Result> depth{this,
                        "depth",
                        Result::same,
                        {"same", "32f"},
                        "Of the result; floats keep the colours beyond black and white"};
    Kernel kernel{this, "video/from_yuv.cl"};
    HiddenColourEraser eraser{this};
    Definition definition{this,
                          "Each pixel takes the chroma of its block. Chroma that the second picture lacks is "
                          "that of its edge."};
    Examples examples{this, {"bt601", "bt2020:bits=10:shift=1", "bt709"}};

    void plan(Plan& plan) const override {
        if (eraser.add_to(plan)) return;
        const cv::Matx33d decoder = form.encoder(plan).inv();
        const auto column = [&](int i) {
            const cv::Vec3d rgb = cv::Vec3d(decoder.col(i).val) * form.codes(plan);
            return floats_of(rgb[0], rgb[1], rgb[2], 0);
        };
        const cv::Vec3d zeros = form.zeros(plan) / form.codes(plan);
        form.launch(plan, kernel)
            .bind("of_y", column(0))
            .bind("of_u", column(1))
            .bind("of_v", column(2))
            .bind("zeros", floats_of(zeros[0], zeros[1], zeros[2], 0));
    }

    void reference(Reference& r) const override {
        const cv::Mat_<double> first = colours_of(without_hidden_colour(r, luma)),
                               second = colours_of(without_hidden_colour(r, chroma));
        const Size block = form.block(r), plane = form.plane(r, r.info(luma).size);
        const cv::Vec3d zeros = form.zeros(r), spans = form.spans(r), shares = form.shares(r);
        const double codes = form.codes(r);
        const bool is_planar = form.is_planar(r);
        cv::Mat_<cv::Vec3d> result(first.size());
        result.forEach([&](cv::Vec3d& rgb, const int* at) {
            const int row = at[0] / block.height, column = at[1] / block.width;
            const auto difference = [&](int which) {
                const double value =
                    second(std::min(row + (is_planar ? which * plane.height : 0), second.rows - 1),
                           std::min(is_planar ? column : 2 * column + which, second.cols - 1));
                return 2 * (value * codes - zeros[1]) / spans[1];
            };
            const double y = (first(at[0], at[1]) * codes - zeros[0]) / spans[0];
            const double red = y + (1 - shares[0]) * difference(1),
                         blue = y + (1 - shares[2]) * difference(0);
            rgb = {red, (y - shares[0] * red - shares[2] * blue) / shares[1], blue};
        });
        r[dst] = result;
    }

    // Each of the terms, whose weights add up to 3.4, has a read of 1.5 ulps, a zero, a difference, a weight,
    // a product and two sums.
    Tolerance tolerance(const Stage& stage) const override {
        return roundings(9 * 3.4 * form.codes(stage) / form.top(stage));
    }
};
PIXVET_FILTER(FromYuv, "from_yuv", "Makes RGB of a video's luma and chroma");

struct ToYuv : Filter, NeedsWhite {
    ReadOnlyImage src{this, "src", ReadOnlyImage::colour};
    WriteOnlyImage luma{this, "luma",
                        [this](const Stage& stage) { return stored(stage, stage.info(src).size); }};
    WriteOnlyImage chroma{this, "chroma", [this](const Stage& stage) {
                              Size size = form.plane(stage, stage.info(src).size);
                              (form.is_planar(stage) ? size.height : size.width) *= 2;
                              return stored(stage, size);
                          }};
    YuvForm form{this};
    Kernel convert{this, "video/to_yuv.cl", "to_yuv"};
    Kernel subsample{this, "video/to_yuv.cl", "subsample"};
    HiddenColourEraser eraser{this};
    Definition definition{
        this, "A block's chroma is that of its mean colour. Alpha is dropped, and what it hides is black."};
    Examples examples{this, {"bt601", "bt2020:bits=10:shift=1", "bt709"}};

    ImageInfo stored(const Stage& stage, Size size) const {
        return {size, Layout::gray, stage[form.bits] == 8 ? Depth::u8 : Depth::u16};
    }

    void plan(Plan& plan) const override {
        if (eraser.add_to(plan)) return;
        const cv::Matx33d encoder = form.encoder(plan);
        const auto row = [&](int i) {
            return floats_of(encoder(i, 0), encoder(i, 1), encoder(i, 2), form.zeros(plan)[i]);
        };
        const ImageInfo fine{plan.info(src).size, Layout::gray, Depth::f32};
        const Temporary u = plan.temporary(fine), v = plan.temporary(fine);
        const auto launch = [&](const Kernel& kernel) -> Pass& {
            return form.launch(plan, kernel)
                .bind("u", u)
                .bind("v", v)
                .bind("top", static_cast<float>(form.top(plan)))
                .bind("step", static_cast<float>(1 / form.codes(plan)));
        };
        // Only the first reads the picture, and at its own pixel, so it fuses with what makes that.
        launch(convert).bind("for_y", row(0)).bind("for_u", row(1)).bind("for_v", row(2));
        launch(subsample).over(plan.info(chroma).size);
    }

    void reference(Reference& r) const override {
        const cv::Vec3d zeros = form.zeros(r), spans = form.spans(r), shares = form.shares(r);
        const auto coded = [&](const cv::Mat& values, int i) -> cv::Mat {
            return cv::min(cv::max(values * spans[i] + zeros[i], 0), form.top(r)) / form.codes(r);
        };
        std::vector<cv::Mat> rgb;
        cv::split(without_hidden_colour(r, src), rgb);
        const cv::Mat y = rgb[0] * shares[0] + rgb[1] * shares[1] + rgb[2] * shares[2];
        const Size block = form.block(r), plane = form.plane(r, r.info(src).size);
        const auto difference = [&](int colour) {
            const cv::Mat_<double> fine = (rgb[colour] - y) / (2 * (1 - shares[colour]));
            cv::Mat_<double> coarse(plane.height, plane.width);
            coarse.forEach([&](double& mean, const int* at) {
                mean = cv::mean(
                    fine(cv::Rect(at[1] * block.width, at[0] * block.height, block.width, block.height) &
                         cv::Rect({}, fine.size())))[0];
            });
            return coded(coarse, 1);
        };
        r[luma] = coded(y, 0);
        const std::vector<cv::Mat> both{difference(2), difference(0)};
        cv::Mat joint;
        form.is_planar(r) ? cv::vconcat(both, joint) : cv::merge(both, joint);
        r[chroma] = joint.reshape(1);
    }

    // A read of 1.5 ulps, three sums for a mean, a weight, a product, three more sums, and a step and its
    // product. A code in the high bits is rounded to those.
    Tolerance tolerance(const Stage& stage) const override {
        const bool is_coarse = stage[form.shift] != 0 && stage[form.bits] > 8;
        return {roundings(13).arithmetic + (is_coarse ? 0.5 / form.codes(stage) : 0)};
    }
};
PIXVET_FILTER(ToYuv, "to_yuv", "Makes a video's luma and chroma of RGB");

}  // namespace pixvet::filters
