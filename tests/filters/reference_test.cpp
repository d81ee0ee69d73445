// The references, which are composed in doubles, against the calls that an OpenCV user would make.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <opencv2/imgproc.hpp>
#include <pixvet/reference.hpp>

#include "graph/chain.hpp"
#include "image/noise.hpp"
#include "verify/mats.hpp"

namespace pixvet {
namespace {

constexpr double float_rounding = 0x1p-24;
constexpr double double_roundings = 1e-11;  // of scaling code values to 0..1 and back

/// Taller than several of the strips that references work in. OpenCV takes every channel for data.
Image sample(Layout layout, Depth depth) {
    return make_noise({{45, 83}, layout, depth, Alpha::data}, 1);
}

/// The largest difference, in code values, between a filter's reference and what `call` makes of the input.
double distance(const std::string& text, const Image& input,
                const std::function<void(const cv::Mat&, cv::Mat&)>& call) {
    const FilterUse use = parse_chain(text).at(0);
    const FilterMembers& members = use.members();
    const double scale = white(input.info().depth);
    cv::Mat scaled;
    view_of(input).convertTo(scaled, CV_64F, 1 / scale);
    Reference reference =
        Inside::reference<cv::Mat>(use.stage({input.info()}), {{members.inputs[0], scaled}});
    use.filter().reference(reference);

    cv::Mat direct;
    call(view_of(input), direct);
    direct.convertTo(direct, CV_64F);
    EXPECT_TRUE(cv::checkRange(reference[*members.outputs[0]]));  // cv::norm overlooks NaN
    return cv::norm(reference[*members.outputs[0]] * scale, direct, cv::NORM_INF);
}

TEST(Reference, GrayIsCvtColor) {
    const auto call = [](const cv::Mat& in, cv::Mat& out) { cv::cvtColor(in, out, cv::COLOR_RGB2GRAY); };
    EXPECT_LE(distance("gray", sample(Layout::rgb, Depth::f32), call), 4 * float_rounding);
    // Its three weights have 15 binary places, and its result is rounded.
    EXPECT_LE(distance("gray", sample(Layout::rgb, Depth::u8), call), 0.5 + 3 * 255 * 0x1p-16);
}

TEST(Reference, MedianIsMedianBlur) {
    for (const int size : {3, 5, 7, 31}) {
        const auto call = [&](const cv::Mat& in, cv::Mat& out) { cv::medianBlur(in, out, size); };
        for (const Layout layout : {Layout::gray, Layout::rgba})  // small windows pass through floats
            EXPECT_LE(distance(fmt::format("median={}", size), sample(layout, Depth::u8), call),
                      size <= 5 ? 255 * float_rounding : double_roundings)
                << size;
    }
}

TEST(Reference, ErodeAndDilateHaveOpenCvsDefaultBorderAndAnchor) {
    const Image input = sample(Layout::rgba, Depth::u16);
    for (const int size : {1, 2, 3, 4, 9, 100}) {
        const cv::Mat square = cv::Mat::ones(size, size, CV_8U);
        const auto erode = [&](const cv::Mat& in, cv::Mat& out) { cv::erode(in, out, square); };
        const auto dilate = [&](const cv::Mat& in, cv::Mat& out) { cv::dilate(in, out, square); };
        EXPECT_LE(distance(fmt::format("erode={}", size), input, erode), double_roundings) << size;
        EXPECT_LE(distance(fmt::format("dilate={}", size), input, dilate), double_roundings) << size;
    }
}

TEST(Reference, GaussianIsGaussianBlurWithEachBorder) {
    for (const auto& [name, border] : {std::pair{"reflect101", cv::BORDER_DEFAULT},
                                       {"replicate", cv::BORDER_REPLICATE},
                                       {"reflect", cv::BORDER_REFLECT},
                                       {"constant", cv::BORDER_CONSTANT}}) {
        const auto call = [type = border](const cv::Mat& in, cv::Mat& out) {
            cv::GaussianBlur(in, out, {13, 13}, 2, 2, type);
        };
        // In each pass: the weights, their products and 12 additions.
        EXPECT_LE(distance(fmt::format("gaussian=2:border={}", name), sample(Layout::rgba, Depth::f32), call),
                  2 * 14 * float_rounding)
            << name;
    }
}

TEST(Reference, SobelIsTheAbsoluteValueOfSobel) {
    const auto slope = [](int along_x) {
        return [along_x](const cv::Mat& in, cv::Mat& out) {
            cv::Sobel(in, out, CV_16S, along_x, 1 - along_x);
            out = cv::abs(out);
        };
    };
    EXPECT_LE(distance("sobel=x", sample(Layout::rgb, Depth::u8), slope(1)), double_roundings);
    EXPECT_LE(distance("sobel=y", sample(Layout::rgb, Depth::u8), slope(0)), double_roundings);
}

TEST(Reference, BilateralIsBilateralFilter) {
    for (const int diameter : {1, 4, 9}) {
        const auto call = [&](const cv::Mat& in, cv::Mat& out) {
            cv::bilateralFilter(in, out, diameter, 0.25 * 255, 3);
        };
        // It has exact weights for 8 bits, makes two sums of up to 49 floats, and rounds its result.
        for (const Layout layout : {Layout::gray, Layout::rgb})
            EXPECT_LE(distance(fmt::format("bilateral={}:0.25:3", diameter), sample(layout, Depth::u8), call),
                      0.5 + 255 * 2 * 52 * float_rounding)
                << diameter;
    }
}

TEST(Reference, RotateIsWarpAffine) {
    const auto turn = [](double degrees) {
        return [degrees](const cv::Mat& in, cv::Mat& out) {
            const cv::Point2f centre = cv::Point2f(in.cols - 1, in.rows - 1) / 2;
            cv::warpAffine(in, out, cv::getRotationMatrix2D(centre, degrees, 1), in.size());
        };
    };
    const Image input = sample(Layout::rgb, Depth::f32);
    // On each axis it adds two terms rounded to 1/1024 pixel, and rounds to 1/32, on a slope of up to 1.
    for (const double degrees : {17.0, -133.7})
        EXPECT_LE(distance(fmt::format("rotate={}", degrees), input, turn(degrees)), 2 * (0x1p-10 + 0x1p-6));
    EXPECT_LE(distance("rotate=90", input, turn(90)), double_roundings);
}

TEST(Reference, ResizeIsResize) {
    for (const auto& [name, method] : {std::pair{"nearest", cv::INTER_NEAREST_EXACT},
                                       {"linear", cv::INTER_LINEAR},
                                       {"cubic", cv::INTER_CUBIC},
                                       {"area", cv::INTER_AREA},
                                       {"lanczos", cv::INTER_LANCZOS4}}) {
        const auto call = [type = method](const cv::Mat& in, cv::Mat& out) {
            cv::resize(in, out, {31, 59}, 0, 0, type);
        };
        // On each axis its places are floats below 128, on a slope of up to 2.
        EXPECT_LE(distance(fmt::format("resize=31:59:{}", name), sample(Layout::rgb, Depth::f32), call),
                  2 * 2 * 64 * float_rounding)
            << name;
    }
}

TEST(Reference, ReductionsAreOpenCvsCallsOnBytes) {
    const Image input = make_slopes({{48, 80}, Layout::gray}, 1);
    const auto canny = [](const cv::Mat& in, cv::Mat& out) { cv::Canny(in, out, 51, 153); };
    const auto otsu = [](const cv::Mat& in, cv::Mat& out) {
        cv::threshold(in, out, 0, 255, cv::THRESH_OTSU);
    };
    const auto equalize = [](const cv::Mat& in, cv::Mat& out) { cv::equalizeHist(in, out); };
    const auto clahe = [](const cv::Mat& in, cv::Mat& out) { cv::createCLAHE(3, {2, 2})->apply(in, out); };
    EXPECT_EQ(distance("canny=0.2:0.6", input, canny), 0);
    EXPECT_EQ(distance("otsu", input, otsu), 0);
    // Each rounds its result, after a few operations on floats.
    EXPECT_LE(distance("equalize", input, equalize), 0.5 + 2 * 255 * float_rounding);
    EXPECT_LE(distance("clahe=3:2", input, clahe), 0.5 + 8 * 255 * float_rounding);
}

}  // namespace
}  // namespace pixvet
