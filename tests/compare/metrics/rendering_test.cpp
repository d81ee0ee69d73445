// The limits for rendered pictures.

#include <gtest/gtest.h>

#include <cmath>
#include <opencv2/imgproc.hpp>
#include <pixvet/compare.hpp>

#include "image/convert.hpp"
#include "verify/mats.hpp"

namespace pixvet {
namespace {

/// Drawn at eight times its size, and moved by that many eighths of a pixel.
Image rendered_text(const std::string& text, int eighths) {
    cv::Mat large(320, 1280, CV_8U, cv::Scalar(255));
    cv::putText(large, text, {40 + eighths, 200 + eighths}, cv::FONT_HERSHEY_SIMPLEX, 4, {0}, 12);
    Image image({{160, 40}, Layout::gray});
    cv::resize(large, view_of(image), {160, 40}, 0, 0, cv::INTER_AREA);
    return image;
}

Image plain_floats(const std::vector<double>& values) {
    return from_code_values({{static_cast<int>(values.size()), 1}, Layout::gray, Depth::f32}, values);
}

TEST(Rendering, OneSettingPassesAShiftAndFailsAnyChangedDigit) {
    const Thresholds edges{.max_edge_diff = 0.7};
    for (const char digit : std::string("0123456789")) {
        const Image expected = rendered_text(std::string("Total: 12") + digit, 0);
        EXPECT_TRUE(
            compare_images(expected, rendered_text(std::string("Total: 12") + digit, 3), edges).passed())
            << digit;
        for (char other = '0'; other < digit; ++other)
            EXPECT_FALSE(
                compare_images(expected, rendered_text(std::string("Total: 12") + other, 0), edges).passed())
                << digit << other;
    }
}

TEST(Rendering, NoiseOnAFlatAreaIsNoEdge) {
    const Image flat = plain_floats({0.5, 0.5, 0.5, 0.5});
    const Image noise = plain_floats({0, 1, 0, 1});
    EXPECT_FALSE(compare_images(flat, noise, {.max_edge_diff = 0.7}).passed());
    EXPECT_FALSE(compare_images(noise, flat, {.max_edge_diff = 0.7}).passed());
}

TEST(Rendering, FlipSeesNegativeValuesAsItSeesTheirMagnitudes) {
    const auto flip = [](double sign) {
        return compare_images(plain_floats({sign, 9 * sign}), plain_floats({7 * sign, sign}), {.max_flip = 1})
            .metrics.value()
            .flip.value();
    };
    EXPECT_GT(flip(1), 0.1);
    EXPECT_EQ(flip(-1), flip(1));
}

TEST(Rendering, AnIgnoredPixelMakesNoEdge) {
    EXPECT_FALSE(compare_images(plain_floats({0, 0, 1}), plain_floats({0, 0.2, 1}),
                                {.ignore = {{2, 0, 1, 1}}, .max_edge_diff = 0.5})
                     .passed());
}

TEST(Rendering, FlipHasTheMeansOfFlipEvaluator) {
    std::vector<double> one;
    std::vector<double> other;
    for (int i = 0; i < 3 * 40 * 150; ++i) {
        one.push_back(i * i / 900 % 256);
        other.push_back(i / 360 % 7 == 0 ? i % 200 : one.back());
    }
    const auto flip = [&](Depth depth) {
        const ImageInfo info{{40, 150}, Layout::rgb, depth};
        return compare_images(from_code_values(info, one), from_code_values(info, other), {.max_flip = 0.5})
            .metrics.value()
            .flip.value();
    };
    // Version 1.7 gives these. Its constants have other last digits.
    EXPECT_NEAR(flip(Depth::u8), 0.123195, 1e-4);
    EXPECT_NEAR(flip(Depth::f32), 0.102826, 1e-4);
}

TEST(Rendering, FloatsMayDifferByAShareOrBySteps) {
    const Image expected = plain_floats({1000, 0x1p-149, 1});
    const Image actual = plain_floats({1000 + 0x3p-14, -0x1p-149, 1});
    EXPECT_TRUE(compare_images(expected, actual, {.max_ulps = 3}).passed());
    EXPECT_EQ(compare_images(expected, actual, {.max_ulps = 2}).metrics.value().pixels_beyond, 1);
    EXPECT_FALSE(compare_images(expected, actual, {.max_relative = 1e-6}).passed());
    EXPECT_TRUE(compare_images(expected, actual, {.max_diff = 1e-30, .max_relative = 1e-6}).passed());
    EXPECT_FALSE(
        compare_images(expected, plain_floats({HUGE_VAL, 0, NAN}), {.max_relative = 1e9, .max_ulps = 1e18})
            .passed());
}

}  // namespace
}  // namespace pixvet
