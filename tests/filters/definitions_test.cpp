// Cases small enough to work out on paper, which a kernel and its reference cannot get wrong together.

#include <gmock/gmock.h>

#include "image/names.hpp"
#include "image/noise.hpp"
#include "testing/chains.hpp"
#include "testing/pixels.hpp"
#include "testing/sample.hpp"

namespace pixvet {
namespace {

using namespace testing;
using Values = std::vector<double>;

/// The code values that a chain makes of an 8-bit image, which must be the same on both paths.
Values result(const std::string& chain, int width, const std::vector<std::uint8_t>& values,
              Layout layout = Layout::gray) {
    const int height = static_cast<int>(values.size()) / width / channel_count(layout);
    const Image input = image_of({{width, height}, layout, Depth::u8}, values);
    Values plain = code_values(run_chain(parse_chain(chain), input, false));
    EXPECT_EQ(code_values(run_chain(parse_chain(chain), input, true)), plain) << chain;
    return plain;
}

TEST(Invert, SubtractsColoursFromWhiteAndLeavesAlpha) {
    EXPECT_EQ(result("invert", 1, {0, 100, 255, 7}, Layout::rgba), (Values{255, 155, 0, 7}));
    EXPECT_EQ(result("invert", 1, {100, 7}, Layout::gray_alpha), (Values{155, 7}));
}

TEST(Gray, WeighsRedGreenAndBlueInThatOrderAndKeepsAlpha) {
    EXPECT_EQ(result("gray", 3, {255, 0, 0, 0, 255, 0, 0, 0, 255}, Layout::rgb), (Values{76, 150, 29}));
    EXPECT_EQ(result("gray", 1, {255, 255, 255, 7}, Layout::rgba), (Values{255, 7}));
    EXPECT_EQ(result("gray", 2, {3, 200}), (Values{3, 200}));
}

TEST(Gaussian, SpreadsAPointAsTheBellOverThreeSigmas) {
    // e^(-x^2/2) / 2.506 is 0.399, 0.242, 0.054 and 0.004.
    EXPECT_EQ(result("gaussian=1", 11, {0, 0, 0, 0, 0, 200, 0, 0, 0, 0, 0}),
              (Values{0, 0, 1, 11, 48, 80, 48, 11, 1, 0, 0}));
}

TEST(Median, TakesEachChannelByItself) {
    EXPECT_EQ(result("median=3:wrap", 3, {1, 20, 3, 2, 30, 1, 3, 10, 2}, Layout::rgb),
              (Values{2, 20, 2, 2, 20, 2, 2, 20, 2}));
}

TEST(Median, RemovesASpeckAndKeepsAStep) {
    for (const char* chain : {"median=3", "median=5", "median=7"})
        EXPECT_EQ(result(chain, 10, {5, 255, 5, 5, 5, 5, 5, 9, 9, 9}),
                  (Values{5, 5, 5, 5, 5, 5, 5, 9, 9, 9}));
}

TEST(Morphology, GrowsAndShrinksByASquare) {
    EXPECT_EQ(result("dilate=3", 3, {9, 0, 0, 0, 0, 0, 0, 0, 0}), (Values{9, 9, 0, 9, 9, 0, 0, 0, 0}));
    EXPECT_EQ(result("erode=3", 3, {0, 9, 9, 9, 9, 9, 9, 9, 9}), (Values{0, 0, 9, 0, 0, 9, 9, 9, 9}));
}

TEST(Morphology, HasTheExtraPixelOfAnEvenWindowBeforeTheCentre) {
    EXPECT_EQ(result("dilate=2", 4, {0, 9, 0, 0}), (Values{0, 9, 9, 0}));
}

TEST(Sobel, GivesTheAbsoluteSlopeAlongItsAxis) {
    const auto centre = [](const char* chain) { return result(chain, 3, {6, 3, 0, 10, 7, 4, 14, 11, 8})[4]; };
    EXPECT_EQ(centre("sobel=x"), 24);
    EXPECT_EQ(centre("sobel=y"), 32);
    EXPECT_EQ(centre("sobel"), 40);
}

TEST(Sobel, SaturatesIntegersAndLeavesAlpha) {
    EXPECT_EQ(result("sobel", 3, {0, 1, 0, 2, 200, 3}, Layout::gray_alpha), (Values{0, 1, 255, 2, 0, 3}));
}

TEST(Sobel, DoesNotClampFloats) {
    const Image step = image_of<float>({{3, 1}, Layout::gray, Depth::f32}, {0, 0, 1});
    EXPECT_EQ(code_values(run_chain(parse_chain("sobel=x"), step, true)), (Values{0, 4, 0}));
}

TEST(Bilateral, SmoothsSmallStepsAndKeepsLargeOnes) {
    // A window is a pixel, its two neighbours, and itself twice more from beyond the edges.
    EXPECT_EQ(result("bilateral=3:0.1:1000", 6, {10, 10, 15, 250, 250, 250}),
              (Values{10, 11, 14, 250, 250, 250}));
}

TEST(Rotate, TurnsCounterClockwise) {
    EXPECT_EQ(result("rotate=90", 3, {1, 2, 3, 4, 5, 6, 7, 8, 9}), (Values{3, 6, 9, 2, 5, 8, 1, 4, 7}));
    EXPECT_EQ(result("rotate=-90", 2, {1, 2, 3, 4}), (Values{3, 1, 4, 2}));
    EXPECT_EQ(result("rotate=180", 3, {1, 2, 3, 4, 5, 6}), (Values{6, 5, 4, 3, 2, 1}));
}

TEST(Rotate, FillsWithBlackWhichIsTransparentIfThereIsAlpha) {
    EXPECT_EQ(result("rotate=90", 3, {1, 255, 2, 255, 3, 255}, Layout::gray_alpha),
              (Values{0, 0, 2, 255, 0, 0}));
}

TEST(Border, ContinuesARowAsItsNameSays) {
    // Each end of sobel=x is 4 times the difference between its neighbours.
    const auto ends = [](const std::string& border) {
        const Values row = result("sobel=x:" + border, 4, {10, 21, 33, 60});
        return Values{row.front(), row.back()};
    };
    EXPECT_EQ(ends("reflect101"), (Values{0, 0}));
    EXPECT_EQ(ends("replicate"), (Values{44, 108}));
    EXPECT_EQ(ends("wrap"), (Values{156, 92}));
    EXPECT_EQ(ends("constant"), (Values{42, 66}));  // the rows above and below are black too
    EXPECT_EQ(result("median=5:reflect", 4, {10, 21, 33, 60}), (Values{21, 21, 33, 33}));
}

TEST(Filters, CarryDepthAndLayoutThroughAndCanChangeNothing) {
    const Chain neutral = parse_chain("gaussian=size=1,median=1,erode=1,dilate=1,hflip,hflip");
    for (const auto [layout, depth] : sample_of(all_pixel_types(), 4)) {
        const Image input = make_noise({{19, 7}, layout, depth, Alpha::data}, 1);
        EXPECT_TRUE(run_chain(neutral, input, true) == input) << to_string(input.info());
    }
}

}  // namespace
}  // namespace pixvet
