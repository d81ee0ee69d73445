#include <cmath>

#include "fixture.hpp"
#include "image/convert.hpp"
#include "image/noise.hpp"
#include "runtime/lowered_range.hpp"
#include "testing/chains.hpp"

namespace pixvet::testing {
namespace {

class Fusion : public LoweringTest {
protected:
    std::string halve() { return kernel("", "write_imagef(dst, p, read_imagef(src, p) * 0.51f);"); }
    std::string smear() {
        return kernel(
            "",
            "write_imagef(dst, p, 0.3f * read_imagef(src, s, p - 1) + 0.7f * read_imagef(src, s, p + 2));");
    }

    static bool has_rings() { return gets_tiles(runner().device_info()); }
    static bool fuses_stencils() { return has_rings() || GetParam() == DeviceInfo::gpu; }

    static void expect_fates(const std::string& chain, const std::string& fates,
                             const ImageInfo& info = {{67, 23}}) {
        SCOPED_TRACE(chain);
        EXPECT_EQ(fates_of(schedule_of(chain, info)), fates);
        const Image input = make_noise(info, 1);
        EXPECT_TRUE(result_of(chain, input) == result_of(chain, input, {.keeps_stages = true}));
    }
};
INSTANTIATE_TEST_SUITE_P(, Fusion, ::testing::Values(test_device().kind),
                         [](const auto& kind) { return std::string(to_string(kind.param)); });

TEST_P(Fusion, MakesOneLaunchOfFivePointFiltersAndStoresNothingBetween) {
    const std::string chain = "invert," + halve() + ",invert," + halve() + ",gray";
    expect_fates(chain, "ffffl");
    const Schedule schedule = schedule_of(chain);
    EXPECT_EQ(schedule.memory.size(), 2U);
    for (const ScheduledStage& stage : schedule.stages)
        EXPECT_EQ(stage.steps.size(), &stage == &schedule.stages.back() ? 1U : 0U);
}

TEST_P(Fusion, TakesAPointFilterIntoAStencilOnEitherSide) {
    expect_fates("invert," + smear() + ",invert", "ffl", {{67, 23}, Layout::rgba, Depth::f32});
}

TEST_P(Fusion, RoundsAPointFiltersFunctionsAlikeInAStencilsBorder) {
    const std::string far = kernel("", "write_imagef(dst, p, read_imagef(src, s, p + 20));");
    const std::string curve = kernel("", R"(
        const float4 v = read_imagef(src, p);
        write_imagef(dst, p, (float4)(exp(v.x), atan(v.y), native_cos(v.z), exp2(v.w)));)");
    expect_fates(far + ',' + curve, "fl", {{67, 23}, Layout::rgba, Depth::f32});
}

TEST_P(Fusion, MakesOneLaunchOfStencils) {
    expect_fates(smear() + ',' + smear() + ',' + smear(), fuses_stencils() ? "ffl" : "lll");
    const Schedule corners = schedule_of("harris", {{67, 23}, Layout::gray, Depth::f32});
    EXPECT_EQ(fates_of(corners) == "fffffffl", fuses_stencils());
}

TEST_P(Fusion, MakesOneLaunchOfWindowsAndTheirNeighboursOnACpu) {
    if (!has_rings()) GTEST_SKIP() << "a GPU's windows fuse with nothing";
    const ImageInfo wide{{2200, 23}, Layout::rgb};
    expect_fates("gray,gaussian=2,sobel", "ffl", wide);
    expect_fates("median=3,invert", "fl", wide);
    expect_fates("open=3", "fl", {{5, 2}, Layout::gray, Depth::u16});
    expect_fates("gaussian=1", "w", wide);
}

TEST_P(Fusion, LeavesApartAWindowThatWrapsOrOutgrowsARing) {
    expect_fates("invert,gaussian=1:border=wrap", "lw", {{67, 23}, Layout::gray});
    expect_fates("gaussian=11,invert", GetParam() == DeviceInfo::gpu ? "lfl" : "wl",
                 {{67, 23}, Layout::gray});
}

TEST_P(Fusion, LeavesApartAReaderThatLeavesItsHaloAnywhere) {
    for (const char* place : {"p.x == 0 ? (int2)(40, p.y) : p + 1", "p.y == 11 ? (int2)(p.x / 2, 11) : p - 1",
                              "(p + 1) % get_image_dim(src)", "p.yx"})
        expect_fates(smear() + ',' +
                         kernel("", "write_imagef(dst, p, read_imagef(src, s, " + std::string(place) + "));"),
                     "ll");
}

TEST_P(Fusion, KeepsGrayAndNotWhatAKernelFilesAdapterSpreadsItTo) {
    const Chain chain = parse_chain(smear() + ',' + smear());
    const auto plan =
        plan_chain(shared_runner_as(DeviceInfo::gpu), chain, {{{67, 23}, Layout::gray, Depth::f32}}, {});
    EXPECT_EQ(fates_of(plan->schedule), "fffl");
    EXPECT_EQ(plan->lowered.begin()->second.fused.rings.at(0).pixel_bytes, 4);
}

TEST_P(Fusion, InlinesTheLaunchesThatAdaptAKernelFile) {
    expect_fates(smear() + ",invert", "ffl", {{67, 23}, Layout::gray});
}

TEST_P(Fusion, KeepsAnImageThatTwoLaunchesReadInARingOrInMemory) {
    const std::string mix = kernel("read_only image2d_t b",
                                   "write_imagef(dst, p, read_imagef(src, p) - 0.5f * read_imagef(b, p));");
    expect_fates("invert[a];[a]" + halve() + "[b];[a][b]" + mix, fuses_stencils() ? "ffl" : "lfl");
}

TEST_P(Fusion, TakesTablesFromAnyOrderOfChannelsAndAnyParameter) {
    std::vector<double> codes(std::size_t{3} * 67 * 23);
    for (int i = 0; i < std::ssize(codes); ++i) codes[i] = i * 7 % 256;
    const Image input = from_code_values({{67, 23}, Layout::rgb}, codes);
    const std::string curves = kernel("float g", R"(
        const float4 v = read_imagef(src, p);
        write_imagef(dst, p, (float4)(powr(v.x, g), powr(v.y, 2 * g), sin(g * v.z), 1));)");
    for (const double g : {0.5, 1.25}) {
        Pipeline pipeline(runner(), parse_chain(curves + ":g=" + std::to_string(g)),
                          std::vector{input.info()}, RunSettings{});
        EXPECT_EQ(fates_of(pipeline.schedule()), "l");
        for (const Order order : {Order::rgb, Order::bgr}) {
            Image output(input.info());
            ImageView from = input;
            MutableView to = output;
            from.order = to.order = order;
            pipeline.run(std::array{InputEnd(from)}, std::array{OutputEnd(to)});
            const std::vector<double> got = code_values(output);
            for (std::size_t i = 0; i < codes.size(); ++i) {
                const std::size_t channel = order == Order::rgb ? i % 3 : 2 - i % 3;
                const double v = codes[i] / 255;
                // Rounding, and 16 ulps of the function.
                ASSERT_NEAR(got[i],
                            255 * (channel == 2 ? std::sin(g * v) : std::pow(v, channel == 0 ? g : 2 * g)),
                            0.5 + 255 * 0x1p-19)
                    << i;
            }
        }
    }
}

TEST_P(Fusion, LooksUpWhatAnInlinedStageHasRounded) {
    expect_fates("saturation=1.4,gamma=1.3", "fl", {{67, 23}, Layout::rgb});
}

TEST_P(Fusion, ReadsAPixelThatWasNotWrittenAsZero) {
    const std::string holes =
        kernel("", "if (p.x % 3 == 0) write_imagef(dst, p, read_imagef(src, p));") + ":partial=1";
    expect_fates(holes + ",invert", "fl");
    expect_fates(holes + ":global=owxoh/2,invert", "ll");
}

TEST_P(Fusion, ReadsZerosFromAKernelWhoseModeWritesNothing) {
    const std::string idle =
        kernel("int mode", "if (mode == 1) write_imagef(dst, p, read_imagef(src, s, p + 1));") +
        ":mode=0:partial=1";
    const Image input = make_noise({{67, 23}}, 1);
    result_of(smear() + ',' + smear(), input);  // leaves pixels on the stack
    for (const std::string& chain : {idle, idle + ',' + smear()})
        EXPECT_TRUE(std::ranges::all_of(result_of(chain, input).bytes(), [](std::byte one) {
            return one == std::byte{0};
        })) << chain;
}

TEST_P(Fusion, LeavesAKernelThatWritesElsewhereApart) {
    const std::string flip =
        kernel("int width", "write_imagef(dst, (int2)(width - 1 - p.x, p.y), read_imagef(src, p));");
    expect_fates("invert," + flip + ",invert", "fll");
}

TEST_P(Fusion, CopiesToAndFromAKernelThatRunsAsWritten) {
    const std::string grouped =
        kernel("", "write_imagef(dst, p, read_imagef(src, p) + get_local_id(0) / 64.0f);") + ":group=16x4";
    const std::string chain = "invert," + grouped + ",invert";
    expect_fates(chain, "lwl", {{64, 32}});
    EXPECT_LE(distance_of(chain, make_noise({{64, 32}}, 1)), 1);
}

}  // namespace
}  // namespace pixvet::testing
