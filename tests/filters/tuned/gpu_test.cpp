// The GPU side of each family. Every new format or radius is one more compilation, so each is used once.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <pixvet/plan.hpp>
#include <random>

#include "device/device.hpp"
#include "gpu_fixture.hpp"
#include "graph/operations/operation.hpp"
#include "image/noise.hpp"
#include "testing/sample.hpp"

namespace pixvet::testing {
namespace {

using Names = std::vector<std::string>;

const Names separable{"separable_tiles"};
const Names separable_twice{"separable_tiles", "separable_tiles"};
const Names matrices{"separable_matrices"};
const Names box{"box_strips"};
const Names morphology{"morphology_tiles"};
const Names morphology_twice{"morphology_tiles", "morphology_tiles"};
const Names median{"median_tiles"};

GpuBench& bench() {
    static GpuBench shared;
    return shared;
}

/// Those before NVIDIA's Ampere have no tensor cores that serve.
Names wide_average_of_bytes() {
    return bench().runner().device_info().nvidia_capability >= 80 ? matrices : separable_twice;
}

/// Each layout that has four channels on the device runs the same kernels.
void expect_agreement_in_every_format(const std::string& chain, const Names& kernels, const Names& for_bytes,
                                      const Names& for_gray_floats = {}) {
    for (const Depth depth : sample_of<Depth>({Depth::u8, Depth::u16, Depth::f32}, 3))
        for (const Layout layout : {Layout::gray, Layout::gray_alpha, Layout::rgb, Layout::rgba})
            bench().expect_agreement(
                chain, layout, depth,
                depth == Depth::u8                                                          ? for_bytes
                : depth == Depth::f32 && layout == Layout::gray && !for_gray_floats.empty() ? for_gray_floats
                                                                                            : kernels);
}

Image filled(const ImageInfo& info, std::byte value) {
    Image image(info);
    std::ranges::fill(image.bytes(), value);
    return image;
}

class HalfOfThem : public ::testing::Test {
protected:
    void SetUp() override { skip_unless_sampled(2); }
};
using GpuSeparable = HalfOfThem;
using GpuMorphology = HalfOfThem;
using GpuMedian = HalfOfThem;

TEST_F(GpuSeparable, BlursEveryFormatInOnePass) {
    expect_agreement_in_every_format("gaussian=1:5", separable, separable, {"separable_fused"});
}

TEST_F(GpuSeparable, BlursEveryFormatWidely) {
    expect_agreement_in_every_format("gaussian=3:19", separable_twice, wide_average_of_bytes());
}

TEST_F(GpuSeparable, BlursWithMatricesFromTheLeastRadiusToTheGreatest) {
    bench().expect_agreement("gaussian=1:7", Layout::gray, Depth::u8,
                             wide_average_of_bytes() == matrices ? matrices : separable);
    bench().expect_agreement("gaussian=6:33", Layout::rgba, Depth::u8, wide_average_of_bytes());
}

TEST_F(GpuSeparable, KeepsWhiteAndBlackAsTheyAre) {
    for (const std::string chain : {"gaussian=1:5", "gaussian=3:19", "gaussian=7:41"})
        for (const Depth depth : {Depth::u8, Depth::u16})
            for (const std::byte value : {std::byte{0}, std::byte{0xFF}})
                EXPECT_THAT(bench().run(chain, filled({{67, 23}, Layout::gray, depth}, value)),
                            ::testing::Each(::testing::StartsWith("separable_")));
}

// Weights are rounded anew for each sigma, and noise of only black and white shows their errors most.
TEST_F(GpuSeparable, RoundsTheWeightsOfAnySigmaWellEnough) {
    Image input = make_noise({{131, 67}, Layout::gray, Depth::u8}, 1);
    for (std::byte& value : input.bytes()) value = value < std::byte{128} ? std::byte{0} : std::byte{0xFF};
    for (const std::string sigma : {"0.1", "0.37", "0.6", "0.83", "1.4", "2.2", "5", "100"}) {
        EXPECT_EQ(bench().run("gaussian=" + sigma + ":5", input), separable);
        EXPECT_EQ(bench().run("gaussian=" + sigma + ":19", input), wide_average_of_bytes());
    }
}

TEST_F(GpuSeparable, FindsSlopesInEveryFormat) {
    expect_agreement_in_every_format("sobel", separable, separable);
    bench().expect_agreement("sobel=x", Layout::rgba, Depth::u8, separable);
    bench().expect_agreement("sobel=y", Layout::gray, Depth::u8, separable);
}

TEST_F(GpuSeparable, TakesLopsidedAndNegativeWeightsAndSaturates) {
    bench().add("small", {{-0.3f, 0.1f, 1.4f, 0.2f, -0.25f}, {0.5f, 0.75f, -0.125f}});
    bench().add(
        "wide",
        {{0.1f, -0.2f, 0.3f, 0.1f, 0.9f, 0, -0.4f, 0.2f, 0.05f}, {-1, 0, 0.5f}, WindowSum::absolute, true});
    bench().expect_agreement("small", Layout::gray, Depth::u8, separable);
    bench().expect_agreement("small", Layout::rgba, Depth::u16, separable);
    bench().expect_agreement("wide", Layout::rgba, Depth::u8, separable_twice);
}

TEST_F(GpuSeparable, TakesALargeBoxByRunningSums) {
    for (const std::string border : {"reflect101", "replicate", "reflect", "wrap"}) {
        bench().expect_agreement("box=35:" + border, Layout::gray, Depth::u8, box);
        EXPECT_EQ(bench().run("box=101:" + border,
                              make_slopes({{1100, 53}, Layout::rgba, Depth::u8, Alpha::data}, 1)),
                  box);
    }
    const ImageInfo deep{{300, 130}, Layout::gray, Depth::u16};
    for (const Image& input : {make_noise(deep, 1), filled(deep, std::byte{0xFF})})
        EXPECT_EQ(bench().run("box=255", input), box);
}

TEST_F(GpuSeparable, ProvesALargeBoxHoweverTallItsStrips) {
    const Pipeline pipeline(bench().runner(), parse_chain("box=101"),
                            ImageInfo{{2048, 8192}, Layout::rgba, Depth::u8, Alpha::data}, true);
    EXPECT_EQ(kernels_of(pipeline), box);
}

// CTest runs this again on a device that has groups of at most 32 work-items.
TEST(GpuGroups, AreFixedOnlyWhereTheDeviceHasRoom) {
    const bool has_room = bench().runner().device().limits().group_items >= 256;
    const Image input = make_noise({{70, 40}, Layout::rgba, Depth::u8, Alpha::data}, 1);
    for (const auto& [chain, kernel] :
         {std::pair{"box=45", "box_strips"}, {"equalize", "byte_histogram"}, {"clahe", "byte_histogram"}})
        EXPECT_EQ(bench().run(chain, input).at(0) == kernel, has_room) << chain;
    for (const char* chain : {"gaussian=1:5", "transpose", "pyr_down"})
        EXPECT_EQ(bench().run(chain, input).size(), 1) << chain;
}

TEST(GpuResampling, WalksDownStripsInEveryFormat) {
    const Names strips{"resample_strips"};
    expect_agreement_in_every_format("pyr_down", strips, strips);
    for (const Layout layout : {Layout::gray, Layout::rgba})
        for (const std::string use :
             {"pyr_up", "resize=13:7:linear", "resize=300:150", "resize=17:5:nearest"})
            bench().expect_agreement(use, layout, Depth::u8, strips);
    EXPECT_NE(bench().run("resize=4:4", make_noise({{200, 200}}, 1)), strips);
}

TEST(GpuTransposition, TurnsSquaresOfEveryFormatInEveryDirection) {
    const Names squares{"transpose_squares"};
    for (const std::string direction : {"cclock_flip", "clock", "cclock", "clock_flip"})
        expect_agreement_in_every_format("transpose=" + direction, squares, squares);
}

TEST(GpuMirror, MovesWholeRunsOfNarrowPixels) {
    for (const Depth depth : {Depth::u8, Depth::u16})
        bench().expect_agreement("vflip", Layout::gray, depth, {"mirror_rows"});
}

TEST(GpuHistogram, CountsRunsOfGrayAndTheRest) {
    for (const std::string use : {"equalize", "clahe=2:2"})
        for (const int width : {15, 64, 63, 4200})
            EXPECT_THAT(bench().run(use, make_noise({{width, 18}, Layout::gray}, width)),
                        ::testing::Contains("byte_histogram"));
}

TEST_F(GpuMorphology, DilatesEveryFormat) {
    expect_agreement_in_every_format("dilate=5", morphology, morphology);
}

TEST_F(GpuMorphology, TakesEvenAndLargeSides) {
    bench().expect_agreement("erode=2", Layout::gray, Depth::u8, morphology);
    bench().expect_agreement("erode=8", Layout::gray, Depth::u16, morphology);
    bench().expect_agreement("erode=41", Layout::gray, Depth::u8, morphology_twice);
    bench().expect_agreement("dilate=10", Layout::rgba, Depth::f32, morphology_twice);
}

// A large square of noise nearly always has a white pixel, so these pictures have few that are not black.
TEST_F(GpuMorphology, SpreadsASmallerSquareToMakeALargeOne) {
    for (const auto& [side, layout, depth] :
         {std::tuple{"102", Layout::gray, Depth::u8}, {"151", Layout::rgba, Depth::u16}}) {
        Image input = make_noise({{333, 211}, layout, depth, Alpha::data}, 1);
        std::minstd_rand random(1);
        for (std::byte& value : input.bytes())
            if (random() % 4000 != 0) value = std::byte{0};
        for (const std::string border : {"reflect101", "replicate", "reflect", "wrap"})
            EXPECT_THAT(bench().run(fmt::format("dilate={}:border={}", side, border), input),
                        ::testing::Contains("morphology_spread"));
    }
}

TEST_F(GpuMedian, TakesTheMedianOfNineInEveryFormat) {
    expect_agreement_in_every_format("median=3", median, median);
}

TEST_F(GpuMedian, TakesLargerSquares) {
    bench().expect_agreement("median=5", Layout::gray, Depth::u8, median);
    bench().expect_agreement("median=5", Layout::rgba, Depth::u16, median);
    bench().expect_agreement("median=7", Layout::gray, Depth::f32, median);
}

TEST(GpuFamilies, HaveEveryBorderButTheConstantOne) {
    for (const std::string& border :
         sample_of<std::string>({"reflect101", "replicate", "reflect", "wrap"}, 2)) {
        for (const Layout layout : {Layout::gray, Layout::rgba}) {
            bench().expect_agreement("gaussian=3:19:" + border, layout, Depth::u8, wide_average_of_bytes());
            bench().expect_agreement("gaussian=3:19:" + border, layout, Depth::u16, separable_twice);
            bench().expect_agreement("dilate=5:square:" + border, layout, Depth::u8, morphology);
        }
    }
    EXPECT_NE(bench().run("dilate=5:border=constant", make_noise({{21, 22}, Layout::rgb}, 1)), morphology);
}

TEST(GpuFamilies, ServeTinyImagesUnlessTheBorderWouldFoldTwice) {
    for (const Layout layout : sample_of<Layout>({Layout::gray, Layout::rgba}, 2)) {
        for (const Size size : {Size{1, 1}, {2, 3}, {3, 3}, {5, 2}, {10, 10}, {11, 13}}) {
            const Image input = make_noise({size, layout, Depth::u8, Alpha::data}, 1);
            const int side = std::min(size.width, size.height);
            EXPECT_EQ(bench().run("gaussian=3:19:replicate", input), wide_average_of_bytes());
            EXPECT_EQ(bench().run("median=3", input), median);
            for (const std::string border : {"reflect101", "reflect", "wrap"}) {
                EXPECT_EQ(bench().run("dilate=5:square:" + border, input) == morphology, side > 2);
                EXPECT_EQ(bench().run("gaussian=3:19:" + border, input) == wide_average_of_bytes(), side > 9);
            }
        }
    }
}

TEST(GpuFamilies, HavePlansForOtherMakersDevices) {
    GpuBench other(GpuBench::other);
    other.expect_agreement("gaussian=1:5", Layout::gray, Depth::u8, separable);
    other.expect_agreement("gaussian=3:19", Layout::rgba, Depth::u8, separable_twice);
    other.expect_agreement("dilate=5", Layout::rgba, Depth::f32, morphology_twice);
    other.expect_agreement("median=3", Layout::rgba, Depth::u8, median);
}

// On any device but NVIDIA's, the other tests never see the assembly.
TEST(GpuFamilies, UseOnlyAssemblyThatTheCheckerModels) {
    Analyser analyser;
    for (const std::string chain : {"gaussian=1:5", "gaussian=3:19", "erode=3", "dilate=3"}) {
        const auto plan_of = [](const FilterUse& use) {
            Plan plan = Inside::plan(use.stage({{{64, 64}, Layout::rgba, Depth::u8, Alpha::data}}),
                                     Target::gpu, {.nvidia_capability = 90});
            use.filter().plan(plan);
            return plan;
        };
        const FilterUse use = parse_chain(chain).at(0);
        const FilterUse declared =
            use_of_operation(Inside::settings(Inside::passes(plan_of(use)).at(0)).operation, use);
        const Plan plan = plan_of(declared);
        const PassSettings& pass = Inside::settings(Inside::passes(plan).at(0));
        const auto program = analyser.analyse({.name = pass.kernel->file,
                                               .text = kernel_files().at(pass.kernel->file),
                                               .defines = pass.defines,
                                               .embedded = kernel_files()});
        ASSERT_TRUE(program->compiles) << chain;
        EXPECT_THAT(program->resolved, ::testing::HasSubstr("__asm__"));
        EXPECT_TRUE(program->kernels.at(0).unmodelled.empty()) << chain;
    }
}

}  // namespace
}  // namespace pixvet::testing
