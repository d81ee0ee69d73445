#include <opencv2/core.hpp>

#include "fixture.hpp"
#include "geometry/resize_methods.hpp"
#include "image/noise.hpp"
#include "runtime/pipeline.hpp"
#include "testing/pixels.hpp"

namespace pixvet::testing {
namespace {

using Shrinking = TileTest;
PIXVET_FOR_FORMS(Shrinking, KernelForm::as_written, KernelForm::optimized);

using OptimizedShrinking = TileTest;
PIXVET_FOR_FORMS(OptimizedShrinking, KernelForm::optimized, KernelForm::for_gpu);

const Capacity little{{4096, 4096}, 1 << 30, 1 << 20};

TEST_P(OptimizedShrinking, StreamsAGigapixelImageInLittleMemory) {
    for (const char* chain : {"resize=512", "resize=16", "resize=3:3:nearest", "pyr_down"}) {
        const Tiling tiling =
            *tiled(chain, {{40'000, 40'000}, Layout::rgb}, {.held_pixels = 1 << 28})->tiling();
        EXPECT_LT(tiling.host_bytes + tiling.device_bytes, 300 << 20) << chain;
    }
}

TEST_P(OptimizedShrinking, HoldsFewRowsForATunedKernel) {
    const Image input = make_noise({{300, 3000}, Layout::gray}, 1);
    for (const char* chain : {"pyr_down", "pyr_up", "resize=200:1000:linear"}) {
        const auto pipeline = tiled(chain, input.info(), {.tile = Size{600, 40}, .held_pixels = 300 * 400});
        EXPECT_EQ(first_difference(whole_results(chain, input), streamed_results_of(*pipeline, input)), "")
            << chain;
    }
}

TEST_P(OptimizedShrinking, TakesThreeChannelsInTiles) {
    const Image input = make_noise({{301, 400}, Layout::rgb}, 1);
    for (const char* chain : {"resize=200:130:linear,unsharp", "invert,gaussian=1:5,pyr_down,gray"})
        expect_same(chain, input, {{48, 20}, {600, 33}});
}

using ShrunkTail = TileTest;
PIXVET_FOR_FORMS(ShrunkTail, KernelForm::optimized);

TEST_P(ShrunkTail, RunsWholeAndSoMayBeAnyFilter) {
    const Image input = make_noise({{600, 4000}, Layout::gray}, 2);
    for (const char* chain : {"resize=60:200,equalize,vflip", "resize=60:200,split[a][b];[b]gaussian=2[c]"}) {
        const std::vector<Image> expected = whole_results(chain, input);
        const auto pipeline = tiled(chain, input.info(), {.capacity = little});
        EXPECT_GT(pipeline->tiling()->count.height, 2);
        EXPECT_EQ(first_difference(expected, streamed_results_of(*pipeline, input)), "") << chain;
        EXPECT_EQ(first_difference(expected, results_of(*pipeline, input)), "") << chain;
    }
}

TEST_P(ShrunkTail, MayHaveAnInputOfItsOwn) {
    const Chain chain = parse_chain("[a]resize=60:200[c];[c][b]absdiff");
    const Image large = make_noise({{600, 4000}, Layout::gray}, 3);
    const Image small = make_noise({{60, 200}, Layout::gray}, 4);
    const auto pipeline = std::make_unique<Pipeline>(runner(), chain, std::vector{large.info(), small.info()},
                                                     settings(), TileSettings{.capacity = little});
    Image actual(small.info());
    const auto reading = [](const Image& image) {
        return [left = image.bytes()](std::span<std::byte> rows) mutable {
            std::ranges::copy(left.first(rows.size()), rows.begin());
            left = left.subspan(rows.size());
        };
    };
    pipeline->stream({reading(large), reading(small)},
                     {[to = actual.bytes().begin()](std::span<const std::byte> rows) mutable {
                         to = std::ranges::copy(rows, to).out;
                     }});
    EXPECT_EQ(first_difference(run_once(runner(), chain, {&large, &small}, settings()), {actual}), "");
}

TEST_P(ShrunkTail, DividesPartialSumsByAlpha) {
    constexpr int side = 8200;
    Image input({{side, side}, Layout::rgba});
    cv::Mat pixels(side, side, CV_8UC4, input.bytes().data());
    pixels.rowRange(0, side / 2) = cv::Scalar(200, 30, 0, 100);
    pixels.rowRange(side / 2, side) = cv::Scalar(0, 255, 90, 0);
    const auto pipeline = tiled("resize=1:1", input.info(), {.held_pixels = 1 << 25});
    EXPECT_THAT(code_values(streamed_results_of(*pipeline, input).at(0)),
                ::testing::ElementsAre(200, 30, 0, 50));
}

// The picture is a sum of a row and a column, and so is its thumbnail.
TEST_P(Shrinking, InPartsGivesTheWholeImagesBytesAndTheDefinedValues) {
    using enum filters::ResizeMethod;
    constexpr int side = 8200;
    cv::Mat_<double> down(side, 1);
    cv::Mat_<double> across(side, 1);
    for (int i = 0; i < side; ++i) {
        down(i) = i * i / 9000 % 128;
        across(i) = (i / 700 * 37 + i % 7) % 128;
    }
    Image input({{side, side}, Layout::gray});
    cv::Mat row;
    cv::Mat(across.t()).convertTo(row, CV_8U);
    for (int y = 0; y < side; ++y) cv::add(row, down(y), cv::Mat(1, side, CV_8U, input.row(y).data()));

    // The plain kernel takes seconds for each tap of a pixel.
    const auto uses = GetParam() == KernelForm::optimized
                          ? std::vector{std::pair{"resize=13:9", smooth}, {"resize=13:9:linear", linear}}
                          : std::vector{std::pair{"resize=13:9:area", area}};
    for (const auto& [chain, method] : uses) {
        const auto pipeline = tiled(chain, input.info(), {.held_pixels = 1 << 25});
        const std::vector<Image> actual = streamed_results_of(*pipeline, input);
        EXPECT_EQ(first_difference(whole_results(chain, input), actual), "") << chain;
        const cv::Mat_<double> xs = filters::resized_rows(across, method, {0, 1.0 * across.rows}, 13);
        const cv::Mat_<double> ys = filters::resized_rows(down, method, {0, 1.0 * down.rows}, 9);
        const std::vector<double> values = code_values(actual.at(0));
        // Rounding to a code value, for which OpenCL allows write_imagef() 0.6, and up to 400 additions of
        // floats below 256.
        const double rounding = GetParam() == KernelForm::optimized ? 0.5 : 0.6;
        for (int i = 0; i < 13 * 9; ++i)
            EXPECT_NEAR(values[i], xs(i % 13) + ys(i / 13), rounding + 400 * 0x1p-16) << chain << " at " << i;
    }
}

}  // namespace
}  // namespace pixvet::testing
