#include <gtest/gtest-spi.h>

#include <cmath>
#include <pixvet/gtest.hpp>
#include <random>

#include "compare/metrics/heat_map.hpp"
#include "image/convert.hpp"
#include "image/names.hpp"
#include "image/noise.hpp"
#include "testing/places.hpp"

namespace pixvet {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

Image row(const std::vector<double>& values, Layout layout = Layout::gray, Depth depth = Depth::u8) {
    return from_code_values({{static_cast<int>(values.size()) / channel_count(layout), 1}, layout, depth},
                            values);
}

Image floats(const std::vector<double>& values) {
    return row(values, Layout::gray, Depth::f32);
}

const std::vector<Thresholds> loosest{
    {.max_diff = 1e300}, {.max_percent = 100}, {.min_psnr = 0}, {.min_ssim = -1}, {.max_delta_e = 1e300}};

TEST(Comparison, FindsWhatWasPlantedInEveryFormat) {
    std::mt19937 random(1);
    for (const auto [layout, depth] : all_pixel_types()) {
        const ImageInfo info{
            {1 + static_cast<int>(random() % 40), 130 + static_cast<int>(random() % 40)}, layout, depth};
        const int channels = channel_count(layout);
        const Image expected = make_noise(info, 1);
        std::vector<double> values = code_values(expected);
        const Region worst{static_cast<int>(random() % info.size.width), 129, 1, 1};
        const auto plant = [&](int x, int y, double by) {
            double& value = values[(y * info.size.width + x) * channels + random() % channels];
            value += value > white(depth) / 2 ? -by : by;
        };
        plant(0, 3, 2);
        plant(worst.x, worst.y, 100);
        const Metrics found =
            *compare_images(expected, from_code_values(info, values), {.max_diff = 3}).metrics;
        EXPECT_EQ(found.differing_pixels, 2);
        EXPECT_EQ(found.pixels_beyond, 1);
        EXPECT_EQ(found.worst, worst);
        EXPECT_EQ(found.box, (Region{0, 3, worst.x + 1, 127}));
        EXPECT_NEAR(found.max_diff, 100, 100 * 0x1p-24);
        EXPECT_NEAR(found.mean_diff * static_cast<double>(values.size()), 102, 102 * 0x1p-24);
    }
}

TEST(Comparison, OnePictureIsEqualHoweverItIsStored) {
    const Image gray = make_noise({{16, 16}, Layout::gray}, 1);
    for (const auto [layout, depth] : all_pixel_types())
        for (const auto [other_layout, other_depth] : all_pixel_types())
            EXPECT_THAT(convert_image(gray, layout, depth),
                        MatchesImage(convert_image(gray, other_layout, other_depth)));
}

TEST(Comparison, IsMadeAtTheDeeperDepthAndSaysSo) {
    const Comparison comparison = compare_images(row({1}), row({258}, Layout::gray, Depth::u16));
    EXPECT_EQ(comparison.metrics->max_diff, 1);
    EXPECT_THAT(comparison.notes, ElementsAre(HasSubstr("compared at 16, where white is 65535")));
}

TEST(Comparison, NoThresholdPassesANanAnInfinityOrAnotherSize) {
    for (const Thresholds& thresholds : loosest) {
        for (const double odd : {double{NAN}, HUGE_VAL, -HUGE_VAL}) {
            EXPECT_THAT(compare_images(floats({0, 1}), floats({0, odd}), thresholds).failures,
                        Contains(HasSubstr("a NaN or an infinity")));
            EXPECT_THAT(floats({0, 1}), Not(MatchesImage(floats({0, odd}), thresholds)));
            EXPECT_THAT(floats({0, odd}), MatchesImage(floats({0, odd}), thresholds));
        }
        EXPECT_THAT(compare_images(row({0, 0}), row({0}), thresholds).failures,
                    ElementsAre(HasSubstr("2x1 is expected, and the actual one is 1x1")));
    }
}

TEST(Comparison, AChangedAlphaFailsUnlessADifferenceIsAllowed) {
    const Image opaque = row({9, 9, 9}, Layout::rgb);
    const Image fainter = row({9, 9, 9, 254}, Layout::rgba);
    for (const Thresholds& thresholds : {Thresholds{}, loosest[2], loosest[3], loosest[4]})
        EXPECT_THAT(compare_images(opaque, fainter, thresholds).failures,
                    Contains("alpha has changed in 1 pixel"));
    EXPECT_THAT(fainter, MatchesImage(opaque, {.max_diff = 1}));
    EXPECT_THAT(row({1, 0}, Layout::gray_alpha), Not(MatchesImage(row({2, 0}, Layout::gray_alpha))));
}

TEST(Comparison, EachLimitPassesAtItsValueAndFailsBeyondIt) {
    const Image expected = row({10, 20, 30, 40});
    const Image actual = row({10, 21, 30, 43});
    const Metrics m = *compare_images(expected, actual).metrics;
    for (const auto& [at, beyond] : std::initializer_list<std::pair<Thresholds, Thresholds>>{
             {{.max_diff = 3}, {.max_diff = 2.9}},
             {{.max_percent = 50}, {.max_percent = 49}},
             {{.max_diff = 1, .max_percent = 25}, {.max_diff = 1, .max_percent = 24}},
             {{.min_psnr = m.psnr}, {.min_psnr = m.psnr + 1e-9}},
             {{.min_ssim = m.ssim}, {.min_ssim = m.ssim + 1e-9}},
             {{.max_delta_e = m.max_delta_e}, {.max_delta_e = m.max_delta_e - 1e-9}},
             {{.max_diff = 3, .min_psnr = 1}, {.max_diff = 2, .min_psnr = 1}}}) {
        EXPECT_THAT(actual, MatchesImage(expected, at));
        EXPECT_THAT(actual, Not(MatchesImage(expected, beyond)));
    }
    EXPECT_THROW(compare_images(expected, actual, {.max_diff = NAN}), InputError);
    EXPECT_THROW(compare_images(expected, actual, {.max_percent = 101}), InputError);
}

TEST(Comparison, IgnoredPixelsCountForNothing) {
    const Image expected = floats({0, 0, 0, 0});
    const Image actual = floats({0.5, NAN, 0, 9});
    const Thresholds cut{.ignore = {{3, 0, INT_MAX, INT_MAX}},
                         .mask = row({0, 255, 1, 255, 255, 0, 0, 0}, Layout::gray_alpha)};
    const Metrics found = *compare_images(expected, actual, cut).metrics;
    EXPECT_EQ(found.pixels, 2);
    EXPECT_EQ(found.max_diff, 0.5);
    EXPECT_EQ(found.mean_diff, 0.25);
    EXPECT_THAT(compare_images(expected, expected, {.ignore = {{0, 0, 4, 1}}}).failures,
                ElementsAre(HasSubstr("nothing was compared")));
    EXPECT_THROW(compare_images(expected, actual, {.mask = row({0})}), InputError);
}

TEST(Comparison, NoWildOrIgnoredFloatLiftsThePsnrOverItsLimit) {
    std::vector<double> values(10000, 0.5);
    const Image gray = floats(values);
    values[0] = 1e30;
    const Image sunny = floats(values);
    EXPECT_THAT(sunny, Not(MatchesImage(gray, {.min_psnr = 30})));
    const Image black = floats(std::vector<double>(10000));
    EXPECT_DOUBLE_EQ(compare_images(sunny, black, {.ignore = {{0, 0, 1, 1}}}).metrics->psnr,
                     20 * std::log10(2));
}

TEST(HeatMap, TellsTheKindsOfPixelApart) {
    const Image expected = floats({0, 0, 0, 0, 0});
    const Image actual = floats({0, 1, 2, 3, NAN});
    EXPECT_THAT(code_values(heat_map(ImagePair(Raster(expected), Raster(actual), {}), 1)),
                ElementsAre(0, 0, 0, 40, 110, 255, 255, 128, 0, 255, 255, 0, 255, 0, 255));
}

TEST(Matcher, ReadsAFileAndExplainsAFailure) {
    const testing::ScratchFolder folder;
    save_image(folder / "golden.png", row({1, 2}));
    EXPECT_THAT(row({1, 2}), MatchesImage(folder / "golden.png"));
    EXPECT_NONFATAL_FAILURE(EXPECT_THAT(row({1, 5}), MatchesImage(folder / "golden.png")),
                            "worst pixel: (1, 0), expected 2, actual 5");
    EXPECT_THROW(::testing::Value(row({1}), Not(MatchesImage(folder / "absent.png"))), InputError);
}

}  // namespace
}  // namespace pixvet
