// The kernels for CPUs. Each format of each use is one more build, so the cases share them out.

#include <gmock/gmock.h>

#include "image/names.hpp"
#include "image/noise.hpp"
#include "testing/chains.hpp"
#include "testing/sample.hpp"
#include "verify/trace.hpp"

namespace pixvet {
namespace {

struct Case {
    std::string use;
    Layout layout = Layout::gray;
    Depth depth = Depth::u8;
};

void PrintTo(const Case& one, std::ostream* out) {  // NOLINT(readability-identifier-naming)
    *out << one.use << " on " << to_string(ImageInfo{{1, 1}, one.layout, one.depth});
}

/// A GPU stands in only where there is no CPU: its narrow vectors get no kernel for a large box.
DeviceInfo cpu_device() {
    const std::vector<DeviceInfo> all = list_devices();
    DeviceInfo info = choose_device(all, "");
    if (info.kind == DeviceInfo::gpu && std::ranges::count(all, DeviceInfo::cpu, &DeviceInfo::kind) > 0)
        info = choose_device(all, "cpu");
    info.kind = DeviceInfo::cpu;
    return info;
}

class Cpu {
public:
    explicit Cpu(const DeviceInfo& device = cpu_device()) : runner_(device, Analyser(Cache({}))) {}

    /// Also that one tuned kernel does the job, and is proven with neither guards nor the solver.
    void expect_agreement(const std::string& use, const Image& input, int most_kernels = 1) {
        SCOPED_TRACE(use + " on " + to_string(input.info()));
        Pipeline pipeline(runner_, parse_chain(use), input.info(), true);
        const auto& steps = pipeline.schedule().stages[0].steps;
        ASSERT_EQ(steps.size(), 1U);
        const auto& launch = std::get<CheckedLaunch>(steps[0]);
        EXPECT_THAT(launch.signature().name, ::testing::StartsWith("cpu_"));
        EXPECT_TRUE(launch.guards().empty());
        EXPECT_GE(runner_.helper_runs(), 1);
        EXPECT_LE(runner_.helper_runs(), most_kernels);
        const Agreement agreement = *trace_run(pipeline, {&input}, &judge_)[0].agreement;
        EXPECT_TRUE(agreement.passed()) << to_text(agreement);
    }

    /// The widths end just before, on and just after the end of a register and of a chunk, whose sizes are
    /// powers of two; the heights end within a batch and within a strip.
    void expect_agreement_at_every_size_and_border(const Case& one) {
        const int pixels = one.layout == Layout::gray ? 4096 : 1024;
        unsigned seed = 0;
        for (const std::string border : {"reflect101", "replicate", "reflect", "wrap"})
            for (const Size size : {Size{1, 1},
                                    {2, 3},
                                    {3, 70},
                                    {63, 5},
                                    {131, 37},
                                    {pixels - 1, 2},
                                    {pixels, 1},
                                    {pixels + 1, 3}})
                expect_agreement(one.use + ":border=" + border,
                                 make_noise({size, one.layout, one.depth, Alpha::data}, ++seed));
    }

private:
    testing::QuickRunner runner_;
    Judge judge_;
};

class CpuKernel : public ::testing::TestWithParam<Case> {};

TEST_P(CpuKernel, AgreesWithOpenCvAtEverySizeAndBorder) {
    Cpu().expect_agreement_at_every_size_and_border(GetParam());
}

template <class... Cases>
auto some_of(const Cases&... cases) {
    return ::testing::ValuesIn(testing::sample_of<Case>({cases...}, 3));
}

using enum Layout;
using enum Depth;

INSTANTIATE_TEST_SUITE_P(Average, CpuKernel,
                         some_of(Case{"gaussian=1:1", rgb, u8}, Case{"gaussian=1:5", gray, u8},
                                 Case{"gaussian=3:19", rgb, u8}, Case{"gaussian=6:33", gray, u8},
                                 Case{"gaussian=1:5", gray_alpha, u16}, Case{"gaussian=3:19", rgba, f32}));

INSTANTIATE_TEST_SUITE_P(Box, CpuKernel,
                         some_of(Case{"box=33", gray, u8}, Case{"box=101", rgb, u16},
                                 Case{"box=343", gray, f32}));

INSTANTIATE_TEST_SUITE_P(Slope, CpuKernel,
                         some_of(Case{"sobel=x", rgba, u8}, Case{"sobel=y", gray, u8},
                                 Case{"sobel=magnitude", rgb, u8}, Case{"sobel=y", gray_alpha, u16},
                                 Case{"sobel=magnitude", gray, u16}, Case{"sobel=x", gray, f32},
                                 Case{"sobel=magnitude", rgba, f32}));

// The greatest of many random bytes is always white, so the large windows have deeper pixels.
INSTANTIATE_TEST_SUITE_P(Morphology, CpuKernel,
                         some_of(Case{"erode=1", gray, f32}, Case{"erode=2", rgb, u8},
                                 Case{"dilate=5", gray, u8}, Case{"erode=10", rgba, u8},
                                 Case{"dilate=29", gray_alpha, u16}, Case{"erode=114", gray, f32},
                                 Case{"dilate=63", rgba, u16}));

INSTANTIATE_TEST_SUITE_P(Median, CpuKernel,
                         some_of(Case{"median=1", gray, u8}, Case{"median=3", rgb, u8},
                                 Case{"median=3", gray, f32}, Case{"median=5", gray, u8},
                                 Case{"median=5", rgba, u16}, Case{"median=7", gray_alpha, f32},
                                 Case{"median=9", rgba, u8}, Case{"median=11", gray, u16}));

TEST(CpuAverage, KeepsWhiteWhiteAtItsLargestSize) {
    for (const Depth depth : {u8, u16})
        Cpu().expect_agreement("gaussian=20:121", make_flat({{131, 5}, gray, depth}, 1));
}

TEST(CpuTiles, SuitEveryVectorWidthAndCountOfCores) {
    DeviceInfo device = cpu_device();
    if (device.vector_bytes < 16) GTEST_SKIP() << "the device cannot run the tiles of one that has vectors";
    for (const auto& [vector_bytes, cores] :
         testing::sample_of<std::pair<int, int>>({{4, 1}, {16, 64}, {32, 1}, {64, 16}}, 4)) {
        SCOPED_TRACE(vector_bytes);
        device.vector_bytes = vector_bytes;
        device.compute_units = cores;
        for (const std::string use : {"gaussian=3:19", "median=5"})
            Cpu(device).expect_agreement_at_every_size_and_border({use, rgb, u8});
    }
}

TEST(CpuMorphology, TakesItsLargestSizeOnlyOnADeviceWithVectors) {
    DeviceInfo device = cpu_device();
    const Image input = make_noise({{1025, 300}, rgba, u16, Alpha::data}, 1);
    if (device.vector_bytes >= 16) Cpu(device).expect_agreement("dilate=255:border=wrap", input);

    device.vector_bytes = 4;
    testing::QuickRunner runner(device);
    const Pipeline pipeline(runner, parse_chain("dilate=255"), input.info(), true);
    EXPECT_GT(pipeline.schedule().stages[0].steps.size(), 1U);
}

TEST(CpuTiles, JoinUpInARowThatIsTooLongForOneStrip) {
    Cpu cpu;
    for (const std::string border : {"reflect101", "wrap"})
        cpu.expect_agreement("gaussian=3:19:" + border, make_noise({{2049, 70}, rgba, f32, Alpha::data}, 1));
}

TEST(CpuAverage, StaysWithinItsToleranceAtTheLargestSizeForSixteenBitSums) {
    Cpu cpu;
    const ImageInfo info{{300, 200}, gray, u8};
    for (const std::string sigma : {"0.1", "0.3", "0.8", "2", "5", "100"})
        for (const Image& input :
             {make_noise(info, 1), make_slopes(info, 2), make_flat(info, 1), make_flat(info, 0)})
            cpu.expect_agreement("gaussian=" + sigma + ":31", input);
}

TEST(CpuResampling, HasTwoKernelsForEverySizeAndMethod) {
    if (cpu_device().vector_bytes < 16) GTEST_SKIP() << "the device has no vectors";
    for (const auto& [layout, depth] : {std::pair{gray, u8}, {rgba, u16}, {rgb, f32}}) {
        Cpu cpu;
        for (const Size size : {Size{1, 1}, {3, 70}, {131, 37}, {1025, 18}})
            for (const std::string use : {"resize=13:7", "resize=700:33:cubic", "resize=64:0:area",
                                          "resize=17:5:nearest", "resize=90:41:linear", "pyr_down", "pyr_up"})
                if (!has_alpha(layout) || !use.ends_with("nearest"))  // which mixes no alpha
                    cpu.expect_agreement(use, make_noise({size, layout, depth}, size.width), 2);
    }
}

TEST(CpuSlope, HasAMagnitudeWhoseSquareIsBeyondAFloat) {
    Image input({{3, 2}, gray, f32});
    const std::array values{1e30f, -3e29f, 0.0f, 7e28f, 2e30f, 1.0f};
    std::ranges::copy(std::as_bytes(std::span(values)), input.bytes().begin());
    Cpu().expect_agreement("sobel", input);
}

}  // namespace
}  // namespace pixvet
