#include "resizing.hpp"

#include <algorithm>
#include <cmath>

namespace pixvet::filters {
namespace {

double light_of(double code) {
    return code <= 0.04045 ? code / 12.92 : std::pow((code + 0.055) / 1.055, 2.4);
}

double code_of(double light) {
    return light <= 0.0031308 ? light * 12.92 : 1.055 * std::pow(light, 1 / 2.4) - 0.055;
}

cv::Mat with_curve(const cv::Mat& image, double (*curve)(double)) {
    cv::Mat result = image.clone();
    for (double& value : cv::Mat_<double>(result.reshape(1))) value = curve(value);
    keep_alpha(image, result);
    return result;
}

}  // namespace

int Resizing::scaled(double side, double now, double before, int multiple) {
    return multiple *
           static_cast<int>(std::clamp(std::round(side * now / (before * multiple)), 1.0, 1e9 / multiple));
}

std::array<Span, 2> Resizing::window(const Stage& stage) const {
    const Size whole = stage.info(src).size;
    return {{{0, 1.0 * whole.width}, {0, 1.0 * whole.height}}};
}

ImageInfo Resizing::result(const Stage& stage) const {
    ImageInfo info = stage.info(src);
    if (is_linear(stage) && has_alpha(info, Alpha::premultiplied))
        throw InputError("light=linear is for sRGB, and premultiplied colours have no such curve");
    info.size = size(stage);
    return info;
}

std::array<Taps, 2> Resizing::taps(const Stage& stage) const {
    const auto [across, down] = window(stage);
    const Size from = stage.info(src).size, to = stage.info(dst).size;
    return {resize_taps(stage[method], from.width, across, to.width),
            resize_taps(stage[method], from.height, down, to.height)};
}

void Resizing::plan(Plan& plan) const {
    const auto [across, down] = taps(plan);
    if (!is_linear(plan)) {
        plan.resample(across, down, !only_picks(plan));
        return;
    }
    const ImageInfo& info = plan.info(src);
    const Temporary before = plan.temporary({info.size, info.layout, Depth::f32, info.alpha});
    const Temporary after = plan.temporary({plan.info(dst).size, info.layout, Depth::f32, info.alpha});
    std::vector<float> table(256);
    for (int code = 0; code < 256; ++code)
        table[code] =
            static_cast<float>(code <= 10 ? code / 3294.6 : std::pow((code + 14.025) / 269.025, 2.4));
    plan.launch(to_linear)
        .bind("dst", before)
        .bind("table", table)
        .define("IS_BYTES", info.depth == Depth::u8 ? 1 : 0)
        .over(info.size);
    plan.resample(across, down).bind("src", before).bind("dst", after);
    plan.launch(from_linear).bind("src", after);
}

void Resizing::reference(Reference& r) const {
    const Size to = r.info(dst).size;
    const std::array<Span, 2> spans = window(r);
    const auto across = [&](const cv::Mat& image) -> cv::Mat {
        return resized_rows(image.t(), r[method], spans[0], to.width).t();
    };
    const auto down = [&](const cv::Mat& image) {
        return resized_rows(image, r[method], spans[1], to.height);
    };
    const cv::Mat source = is_linear(r) ? with_curve(r[src], light_of) : r[src];
    const cv::Mat in = only_picks(r) || !is_straight(r.info(src)) ? source : premultiplied(source);
    r[dst] = 1.0 * to.width * in.rows < 1.0 * in.cols * to.height ? down(across(in)) : across(down(in));
    if (!only_picks(r)) set_from_premultiplied(r, dst, cv::Mat(r[dst]), scale_of(alpha_of(r[src])));
    if (!is_linear(r)) return;
    const auto slope = [](double value) {
        return value <= 0.0031308 ? 12.92 : std::max(0.44 * std::pow(value, 1 / 2.4 - 1), 1.0);
    };
    cv::Mat slopes = with_curve(r[dst], slope);
    slopes = cv::max(slopes, 1) * scale_of(source);
    r[dst] = with_curve(r[dst], code_of);
    magnify(r, dst, slopes);
}

// Each curve has powr's 16 ulps, and ten roundings around it.
Tolerance Resizing::tolerance(const Stage& stage) const {
    if (only_picks(stage)) return exact;
    const auto [across, down] = taps(stage);
    return {resampling_tolerance(stage.info(src), across, down).arithmetic +
            roundings(is_linear(stage) ? 42 * (across.gain * down.gain + 1) : 0).arithmetic};
}

}  // namespace pixvet::filters
