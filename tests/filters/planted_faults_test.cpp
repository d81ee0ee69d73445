// The sweep earns its trust by failing. Each fault gives wrong pixels from a launch that is safe.

#include <gmock/gmock.h>

#include "support/text.hpp"
#include "testing/chains.hpp"
#include "verify/sweep/sweep.hpp"
#include "verify/sweep/variants.hpp"

namespace pixvet {
namespace {

using namespace testing;

struct Edit {
    std::string from;
    std::string to;
};

/// The paths on which the sweep finds wrong pixels.
struct Caught {
    bool plain = false;
    bool optimized = false;
};

Caught sweep_with(const std::string& use, const std::string& file, const Edit& edit) {
    KernelFiles files = kernel_files();
    std::string& text = files.at(file);
    EXPECT_THAT(text, ::testing::HasSubstr(edit.from)) << "the fault cannot be planted in " << file;
    text = replace_all(text, edit.from, edit.to);
    // pixvet's own headers come from the compiler, unless they are named as the filter's.
    const Edit include{"<" + file + ">", '"' + file + '"'};
    for (auto& [name, other] : files) other = replace_all(other, include.from, include.to);

    FilterEntry entry = *parse_chain(use).at(0).entry;
    entry.files = &files;
    Registry registry;
    registry.add(entry);
    // Each format and work-group size would be one more compilation.
    Factors factors(parse_chain(use, registry).at(0));
    factors.formats = {{Layout::gray, Depth::u8}, {Layout::rgba, Depth::u16}};
    factors.groups.resize(1);
    factors.variants = variants_of(factors.variants[0], Extremes::without);
    if (!file.starts_with("tuned/")) factors.paths = {false};
    const SweepResult result = sweep(shared_runner(), factors);
    Caught caught;
    for (const SweepFailure& failure : result.failures) {
        EXPECT_THAT(failure.message, ::testing::HasSubstr("differs from OpenCV"));
        (failure.point.optimize ? caught.optimized : caught.plain) = true;
    }
    return caught;
}

const Edit weights_off_by_a_thousandth{"weights[", "0.999f * weights["};

/// Makes the kernel replicate its edges, whatever border it is given.
const Edit wrong_border{
    "#include <pixvet/border.h>\n",
    "#include <pixvet/border.h>\n"
    "#define border_index(i, size, border) border_index(i, size, BORDER_REPLICATE)\n"
    "#define read_bordered(image, p, border, v) read_bordered(image, p, BORDER_REPLICATE, v)\n"};

std::string tuned_gaussian() {
    return test_device().kind == DeviceInfo::gpu ? "tuned/gpu_separable.cl" : "tuned/cpu_separable.cl";
}

TEST(PlantedFault, AWrongWeightInThePlainGaussianIsCaught) {
    EXPECT_TRUE(sweep_with("gaussian=1:5", "operations/separable.cl", weights_off_by_a_thousandth).plain);
}

TEST(PlantedFault, AWrongBorderInThePlainGaussianIsCaught) {
    EXPECT_TRUE(sweep_with("gaussian=1:5", "operations/separable.cl", wrong_border).plain);
}

TEST(PlantedFault, AWrongWeightInTheTunedGaussianIsCaughtOnItsPathAlone) {
    const Caught caught = sweep_with("gaussian=1:5", tuned_gaussian(), weights_off_by_a_thousandth);
    EXPECT_TRUE(caught.optimized);
    EXPECT_FALSE(caught.plain);
}

TEST(PlantedFault, AWrongBorderInTheTunedGaussianIsCaughtOnItsPathAlone) {
    const Edit replicates{"slope * i + (i < 0 ? starts.x : starts.y)", "(i < 0 ? 0 : size - 1)"};
    const Caught caught = test_device().kind == DeviceInfo::gpu
                              ? sweep_with("gaussian=1:5", "tuned/gpu_rows.h", replicates)
                              : sweep_with("gaussian=1:5", tuned_gaussian(), wrong_border);
    EXPECT_TRUE(caught.optimized);
    EXPECT_FALSE(caught.plain);
}

TEST(PlantedFault, AWrongWeightInSobelIsCaught) {
    EXPECT_TRUE(
        sweep_with("sobel", "operations/slope.cl", {"down[j] * line", "1.00005f * down[j] * line"}).plain);
}

TEST(PlantedFault, AWrongBorderInSobelIsCaught) {
    EXPECT_TRUE(sweep_with("sobel", "operations/slope.cl", wrong_border).plain);
}

TEST(PlantedFault, LostAlphaIsCaught) {
    EXPECT_TRUE(sweep_with("invert", "tone/invert.cl", {"v.w", "1"}).plain);
}

TEST(PlantedFault, AWindowThatIsOneOffIsCaught) {
    EXPECT_TRUE(sweep_with("dilate=4:square", "operations/extreme.cl", {"size / 2", "(size - 1) / 2"}).plain);
}

// A reference may magnify its tolerance, and must not hide a fault by that.

TEST(PlantedFault, AWrongCoefficientInAColourSpaceIsCaught) {
    EXPECT_TRUE(sweep_with("colorspace=lab:srgb", "colour/colorspace.cl", {"0.357580f", "0.357880f"}).plain);
}

TEST(PlantedFault, ColourThatBleedsFromTransparentPixelsIsCaught) {
    EXPECT_TRUE(sweep_with("pyr_down", "pixvet/alpha.h", {"(weighs ? opacity : weight)", "weight"}).plain);
    EXPECT_TRUE(sweep_with("box=3", "pixvet/weighed_sum.h", {"v.w == 1", "v.w > 0"}).plain);
}

TEST(PlantedFault, AThresholdThatIsAFewCodesOffIsCaught) {
    EXPECT_TRUE(
        sweep_with("adaptive_threshold", "tone/adaptive_threshold.cl", {"> -offset", "> 0.001f - offset"})
            .plain);
    EXPECT_TRUE(sweep_with("otsu", "tone/otsu.cl", {"*cut = best", "*cut = best + 1"}).plain);
}

TEST(PlantedFault, HysteresisThatStopsAtTheFirstNeighbourIsCaught) {
    EXPECT_TRUE(sweep_with("canny", "edges/canny.cl", {"MARK(q.x, q.y) == WEAK", "false"}).plain);
}

}  // namespace
}  // namespace pixvet
