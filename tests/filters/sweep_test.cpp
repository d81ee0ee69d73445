// Every registered filter against its reference. A new filter is tested here with no change to this file.
// Each format of an optimised kernel is a build of some seconds, so these tests take a few, and leave the
// rest to `pixvet verify`.

#include "verify/sweep/sweep.hpp"

#include <gtest/gtest.h>

#include <numeric>

#include "graph/conversions.hpp"
#include "image/noise.hpp"
#include "testing/chains.hpp"
#include "testing/pixels.hpp"
#include "testing/sample.hpp"
#include "verify/sweep/variants.hpp"
#include "verify/trace.hpp"

namespace pixvet {
namespace {

using namespace testing;

class EveryFilter : public ::testing::TestWithParam<std::string> {
protected:
    static FilterUse defaults() { return parse_chain(GetParam()).at(0); }

    /// With the runner's own work-groups, and no long sides.
    static Factors quick_factors() {
        Factors factors(defaults());
        factors.groups.resize(1);
        std::erase_if(factors.sizes, [](Size size) { return size.width * size.height > 2000; });
        return factors;
    }

    /// Another for each filter, so that the library as a whole meets them all.
    static PixelType own_format(std::size_t offset) {
        const std::vector<PixelType> all = all_pixel_types();
        return all[std::accumulate(GetParam().begin(), GetParam().end(), offset) % all.size()];
    }
};
INSTANTIATE_TEST_SUITE_P(, EveryFilter, ::testing::ValuesIn(Registry::global().names()),
                         [](const auto& test) { return test.param; });

void expect_to_pass(Runner& runner, const Factors& factors) {
    const SweepResult result = sweep(runner, factors);
    EXPECT_GT(result.runs, 0);
    for (const auto& [point, fault, message] : result.failures)
        ASSERT_EQ(message, "") << point.use.text << " on " << to_string(point.info);
}

void expect_agreement(const std::string& use, const Image& input) {
    for (const bool optimize : {false, true})
        EXPECT_EQ(disagreements(shared_runner(), parse_chain(use), input, optimize), "");
}

Image floats_between(float least, float most, Layout layout, unsigned seed) {
    const ImageInfo info{{37, 19}, layout, Depth::f32};
    std::vector<float> values;
    for (const double value : code_values(make_noise(info, seed)))
        values.push_back(static_cast<float>(least + (most - least) * value));
    return image_of(info, values);
}

TEST_P(EveryFilter, PassesTheSweepAsWritten) {
    Factors factors = quick_factors();
    factors.paths = {false};
    expect_to_pass(shared_runner(), factors);
}

TEST_P(EveryFilter, PassesTheSweepOptimisedInOneFormat) {
    Factors factors = quick_factors();
    factors.variants = sample_of(variants_of(defaults(), Extremes::without), 24);
    if (factors.variants.empty()) GTEST_SKIP() << "it is not in this sample";
    factors.formats = {own_format(0)};
    factors.paths = {true};
    expect_to_pass(shared_runner(), factors);
}

TEST_P(EveryFilter, IsProvenSafeWithNoWarning) {
    for (const FilterUse& use : variants_of(defaults(), Extremes::without)) {
        const std::vector inputs(use.inputs.size(),
                                 ImageInfo{{31, 17}, own_format(5).layout, own_format(5).depth});
        const Schedule schedule =
            make_schedule(shared_runner(), {with_own_labels(use)}, inputs, {.optimize = false});
        for (const WrittenLaunch& launch : schedule.stages.back().launches) {
            EXPECT_EQ(launch.checked.report().verdict(), Verdict::safe) << use.text;
            for (const Diagnostic& diagnostic : launch.checked.report().diagnostics)
                EXPECT_EQ(to_text(diagnostic), "");
        }
    }
}

TEST_P(EveryFilter, AgreesOnFloatsBeyondBlackAndWhite) {
    Examiner examiner(shared_runner());
    for (const FilterUse& use : variants_of(defaults(), Extremes::without)) {
        for (const auto& [least, most] : {std::pair(-1.0f, 1.0f), {-7.0f, -6.5f}, {0.0f, 60000.0f}}) {
            Trial trial{.use = use, .optimize = false};
            for (const ImageInfo& info :
                 needed_inputs(use.filter(), std::vector<ImageInfo>(use.inputs.size())))
                trial.inputs.push_back(floats_between(least, most, info.layout, trial.inputs.size()));
            EXPECT_EQ(examiner.examine(trial).value_or(Failure()).message, "")
                << use.text << " from " << least;
        }
    }
}

TEST(TunedFilters, AgreeOnFloatsBeyondBlackAndWhite) {
    for (const char* use : {"gaussian=1:5", "sobel", "dilate=5", "median=3"})
        for (const auto& [least, most] : {std::pair(-1.0f, 1.0f), {-7.0f, -6.5f}, {0.0f, 60000.0f}})
            expect_agreement(use, floats_between(least, most, Layout::rgba, 1));
}

TEST(Filters, AgreeWithSeveralValuesAtTheirLimits) {
    const std::vector<std::string> uses{"bilateral=63:10:1000",   "bilateral=63:0.001:0.1",
                                        "bilateral=1:0.001:1000", "gaussian=0.1:601",
                                        "gaussian=100:3",         "gaussian=100:601:wrap",
                                        "median=31:constant",     "erode=255:border=reflect101",
                                        "dilate=254:border=wrap"};
    for (const std::string& use : sample_of(uses, 3))
        for (const Size size : {Size{1, 1}, Size{23, 11}})
            expect_agreement(use, make_slopes({size, Layout::rgb, Depth::u16}, 2));
}

TEST(Rotate, PlacesPixelsFarFromTheCentreAsPreciselyAsNearOnes) {
    expect_agreement("rotate=33.3:wrap", make_noise({{8191, 5}, Layout::gray, Depth::f32}, 1));
}

}  // namespace
}  // namespace pixvet
