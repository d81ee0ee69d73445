// What the filters promise, on pictures whose right result is plain to see.

#include <gmock/gmock.h>

#include "image/convert.hpp"
#include "image/noise.hpp"
#include "support/text.hpp"
#include "testing/chains.hpp"
#include "testing/pixels.hpp"

namespace pixvet {
namespace {

using namespace testing;
using ::testing::Each;
using Bytes = std::vector<std::uint8_t>;
using Values = std::vector<double>;

Values after(const std::string& chain, int width, const Bytes& values, Layout layout = Layout::gray) {
    const int height = static_cast<int>(values.size()) / width / channel_count(layout);
    return code_values(run_chain(parse_chain(chain), image_of({{width, height}, layout}, values), false));
}

TEST(Resampling, TakesNoColourFromTransparentPixels) {
    Bytes pixels;
    for (int i = 0; i < 9 * 8; ++i) {
        const Bytes pixel = i % 9 < 4 ? Bytes{200, 0, 0, 255} : Bytes{0, 255, 0, 0};
        pixels.insert(pixels.end(), pixel.begin(), pixel.end());
    }
    for (const char* chain : {"resize=4:4", "resize=20:9:linear", "resize=20:9:cubic", "resize=2:2:area",
                              "rotate=17", "affine=1|0|0.5|0|1|0", "pyr_down", "pyr_up"}) {
        const Values values = after(chain, 9, pixels, Layout::rgba);
        int partial = 0;
        for (std::size_t i = 0; i < values.size(); i += 4) {
            if (values[i + 3] == 0) continue;
            partial += values[i + 3] < 255 ? 1 : 0;
            EXPECT_EQ((Values{values[i], values[i + 1]}), (Values{200, 0})) << chain << " at " << i / 4;
        }
        EXPECT_GT(partial, 0) << chain;
    }
}

TEST(Resize, TurnsStripesThatAreTooFineToGray) {
    Bytes stripes(1000);
    for (std::size_t x = 0; x < stripes.size(); x += 2) stripes[x] = 200;
    const Values small = after("resize=97:1", 1000, stripes);
    EXPECT_THAT(Values(small.begin() + 3, small.end() - 3), Each(100));  // those clear of the border
    EXPECT_GT(std::ranges::max(after("resize=97:1:linear", 1000, stripes)), 190);
}

TEST(Resize, KeepsTheAspect) {
    EXPECT_EQ(parse_chain("resize=-1:50")
                  .at(0)
                  .stage({{{300, 200}}})
                  .info(*members_of(*Registry::global().at("resize").filter).outputs[0])
                  .size,
              (Size{75, 50}));
}

TEST(Canny, FollowsAWeakEdgeHoweverFarFromAStrongOne) {
    constexpr int width = 3000;
    const auto edge_pixels = [](int first_step) {
        Bytes pixels(std::size_t{8} * width);
        for (int i = 4 * width; i < 8 * width; ++i) pixels[i] = std::max(20, first_step - i % width / 4);
        return std::ranges::count(after("canny=0.2:0.6", width, pixels), 255);
    };
    EXPECT_EQ(edge_pixels(20), 0);
    EXPECT_GE(edge_pixels(60), width);
}

TEST(Canny, FollowsEdgesAcrossBandsAndWithAQueueThatIsTooShort) {
    KernelFiles files = kernel_files();
    std::string& text = files.at("edges/canny_follow.cl");
    ASSERT_THAT(text, ::testing::HasSubstr("QUEUE 4096"));
    text = replace_all(text, "QUEUE 4096", "QUEUE 16");
    FilterEntry entry = Registry::global().at("canny");
    entry.files = &files;
    Registry cramped;
    cramped.add(entry);
    // Nearly every ridge is weak.
    const Image input = make_noise({{301, 280}, Layout::gray}, 1);
    const Image joined = run_chain(parse_chain("canny=0:4"), input, false);
    EXPECT_GT(std::ranges::count(code_values(joined), 255), 5000);
    EXPECT_TRUE(run_chain(parse_chain("canny=0:4"), input, true) == joined);
    EXPECT_TRUE(run_chain(parse_chain("canny=0:4", cramped), input, true) == joined);
}

TEST(Morphology, OpeningDropsASpeckAndClosingFillsAGap) {
    const Bytes row{0, 9, 0, 0, 0, 9, 9, 9, 0, 9, 9, 9};
    EXPECT_EQ(after("open=3", 12, row), (Values{0, 0, 0, 0, 0, 9, 9, 9, 0, 9, 9, 9}));
    EXPECT_EQ(after("tophat=3", 12, row), (Values{0, 9, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}));
    EXPECT_EQ(after("close=3", 12, row), (Values{9, 9, 0, 0, 0, 9, 9, 9, 9, 9, 9, 9}));
    EXPECT_EQ(after("dilate=3:cross", 3, {0, 0, 0, 0, 9, 0, 0, 0, 0}), (Values{0, 9, 0, 9, 9, 9, 0, 9, 0}));
}

TEST(Convolve, DoesNotMirrorItsMatrix) {
    EXPECT_EQ(after("convolve=1|2|3:3", 5, {0, 0, 10, 0, 0}), (Values{0, 30, 20, 10, 0}));
}

TEST(Tone, FollowsItsFormulas) {
    EXPECT_EQ(after("gamma=2", 3, {0, 64, 255}), (Values{0, 128, 255}));
    EXPECT_EQ(after("threshold=0.5", 2, {127, 128}), (Values{0, 255}));
    EXPECT_EQ(after("levels=0.2:0.8", 4, {0, 51, 102, 204}), (Values{0, 0, 85, 255}));
    EXPECT_EQ(after("otsu", 4, {10, 12, 40, 42}), (Values{0, 0, 255, 255}));
    EXPECT_EQ(after("equalize", 4, {10, 12, 40, 42}), (Values{0, 85, 170, 255}));
}

TEST(Lut3d, HasRedChangeFastest) {
    const std::string red_to_green = "lut3d=values=0|0|0|0|1|0|0|0|0|0|1|0|0|0|0|0|1|0|0|0|0|0|1|0";
    EXPECT_EQ(after(red_to_green, 1, {10, 20, 30}, Layout::rgb), (Values{0, 10, 0}));
}

TEST(Colorspace, GivesRedItsKnownCoordinates) {
    // In Lab, red is 53.24, 80.09 and 67.20.
    EXPECT_EQ(after("colorspace=lab", 1, {255, 0, 0}, Layout::rgb), (Values{136, 208, 195}));
    EXPECT_EQ(after("colorspace=ycrcb", 1, {255, 0, 0}, Layout::rgb), (Values{76, 255, 85}));
    EXPECT_EQ(after("colorspace=hsv", 1, {0, 255, 0}, Layout::rgb), (Values{85, 255, 255}));
}

TEST(Geometry, MovesPixelsWhereItsNameSays) {
    const Bytes pixels{1, 2, 3, 4, 5, 6};
    EXPECT_EQ(after("hflip", 3, pixels), (Values{3, 2, 1, 6, 5, 4}));
    EXPECT_EQ(after("vflip", 3, pixels), (Values{4, 5, 6, 1, 2, 3}));
    EXPECT_EQ(after("transpose", 3, pixels), (Values{1, 4, 2, 5, 3, 6}));
    EXPECT_EQ(after("transpose=clock", 3, pixels), (Values{4, 1, 5, 2, 6, 3}));
    EXPECT_EQ(after("crop=2:1:1:1", 3, pixels), (Values{5, 6}));
    EXPECT_EQ(after("pad=4:2:1:0", 3, pixels), (Values{0, 1, 2, 3, 0, 4, 5, 6}));
    EXPECT_EQ(after("affine=1|0|1|0|1|0", 3, pixels), (Values{0, 1, 2, 0, 4, 5}));
}

}  // namespace
}  // namespace pixvet
