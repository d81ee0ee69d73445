#include <fmt/core.h>

#include "dice.hpp"
#include "fixture.hpp"
#include "image/names.hpp"
#include "image/noise.hpp"
#include "runtime/lowered_range.hpp"
#include "testing/chains.hpp"
#include "testing/sample.hpp"

namespace pixvet::testing {
namespace {

/// A graph of stencils, windows and point filters, with branches and joins. A number decides all of it.
class GeneratedChain {
public:
    GeneratedChain(int number, OwnKernels& files) : dice_(number), files_(files) {
        dice_.rule("border", {"reflect101", "replicate", "reflect", "constant", "reflect101", "wrap"});
        dice_.rule("step", [this] { return std::to_string(dice_.number(-3, 3)); });
        dice_.rule("offset",
                   {"(int2)($step, $step)", "(int2)($step, 0)", "(int2)(0, $step)", "(int2)(0, 0)"});
        dice_.rule("tap", {"read_imagef(src, s, p + $offset)", "read_imagef(src, s, p + $offset)",
                           "read_imagef(src, CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST, p + $offset)",
                           "read_imagef(src, s, clamp(p + $offset, (int2)0, get_image_dim(src) - 1))",
                           "read_imagef(src, s, p + (int2)(p.y & 3, read_imagef(src, p).x > 0.5f))"});
        dice_.rule("body", {"write_imagef(dst, p, 0.4f * $tap + 0.6f * $tap);",
                            "write_imagef(dst, p, fmax($tap, $tap.yzxw) - 0.1f * $tap);",
                            "write_imagef(dst, p, 0.5f * powr(fabs($tap), 0.8f) + 0.5f * $tap);",
                            "const float4 v = $tap; write_imagef(dst, p, v.x > 0.4f ? $tap : v);"});
        dice_.rule("filter",
                   {"laplacian=1:border=$border", "roberts=border=$border",
                    "bilateral=3:0.3:2:border=$border", "convolve=0.1|0.2|0.3|0.1|0.2|0.1:3:border=$border",
                    "gamma=1.4", "invert", "separable=0.2|0.5|0.3:0.1|0.2|0.3|0.4:border=$border"});
        dice_.rule("window", {"gaussian=1:5:$border", "gaussian=2:border=$border", "box=3:$border",
                              "sobel=border=$border", "scharr=x:$border", "erode=3:border=$border",
                              "dilate=4:border=$border", "median=3:$border", "median=5:$border",
                              "unsharp=0.6:border=$border"});
        text = "[in]" + next_filter() + "[i0]";
        const int count = dice_.number(2, 3);
        for (int i = 1; i <= count; ++i) {
            const bool joins = i > 1 && dice_.chance(2);
            text += fmt::format(";[i{}]", i - 1) +
                    (joins ? fmt::format("[i{}]absdiff", dice_.number(0, i - 2)) : next_filter()) +
                    fmt::format("[{}]", i == count ? "out" : fmt::format("i{}", i));
        }
    }

    std::string text;

private:
    std::string next_filter() {
        if (dice_.chance(3)) return dice_.expand("$window");
        return dice_.chance(2) ? dice_.expand("$filter") : files_.kernel("", dice_.expand("$body"));
    }

    Dice dice_;
    OwnKernels& files_;
};

void expect_the_same_pixels(Runner& runner, int count) {
    std::size_t rings = 0;
    for (int number = (sample_seed() - 1) * count; number < sample_seed() * count; ++number) {
        OwnKernels files;
        const std::string text = GeneratedChain(number, files).text;
        const Chain chain = parse_chain(text);
        Dice dice(~number);
        // The first is wider than a ring, and the last has hardly an interior.
        for (const Size size : {Size{dice.number(2100, 2300), dice.number(40, 70)},
                                Size{dice.number(17, 40), dice.number(9, 14)}}) {
            const ImageInfo info{
                size, std::array{Layout::gray, Layout::rgb, Layout::rgba, Layout::gray_alpha}[number % 4],
                std::array{Depth::u8, Depth::f32, Depth::u16}[number % 3],
                number % 8 < 4 ? Alpha::data : Alpha::straight};
            SCOPED_TRACE(fmt::format("chain {} on {}: {}", number, to_string(info), text));
            const Image input = make_noise(info, number);
            const auto plan = plan_chain(runner, chain, {info}, {.audits_clamps = true});
            for (const ScheduledStage& stage : plan->schedule.stages)
                EXPECT_EQ(stage.failures, std::vector<std::string>{});
            for (const auto& [index, launch] : plan->lowered) rings += launch.fused.rings.size();

            const std::vector<Image> fused = run_once(runner, chain, {&input}, {.audits_clamps = true});
            EXPECT_TRUE(fused ==
                        run_once(runner, chain, {&input}, {.keeps_stages = true, .audits_clamps = true}));
            const Size tile{dice.number(size.width / 5, size.width), dice.number(3, size.height)};
            EXPECT_TRUE(fused == run_once(runner, chain, {&input}, {.audits_clamps = true}, {.tile = tile}))
                << to_string(tile);
        }
    }
    const bool is_gpu = runner.device_info().kind == DeviceInfo::gpu;
    EXPECT_GE(rings, is_gpu ? 1U : gets_tiles(runner.device_info()) ? static_cast<std::size_t>(count) : 0U);
}

TEST(GeneratedChains, GiveTheSamePixelsFusedApartAndTiled) {
    expect_the_same_pixels(shared_runner(), case_count(4, 96));
}

TEST(GeneratedChains, GiveTheSamePixelsInAGpusLocalTiles) {
    if (test_device().kind == DeviceInfo::gpu) GTEST_SKIP() << "the other test has those";
    expect_the_same_pixels(shared_runner_as(DeviceInfo::gpu), case_count(4, 24));
}

}  // namespace
}  // namespace pixvet::testing
