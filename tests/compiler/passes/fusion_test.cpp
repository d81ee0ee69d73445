#include "fixture.hpp"
#include "image/noise.hpp"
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

TEST_P(Fusion, LeavesTwoStencilsApart) {
    expect_fates(smear() + ',' + smear(), "ll");
}

TEST_P(Fusion, InlinesTheLaunchesThatAdaptAKernelFile) {
    expect_fates(smear() + ",invert", "ffl", {{67, 23}, Layout::gray});
}

TEST_P(Fusion, StoresAnImageThatTwoLaunchesRead) {
    const std::string mix = kernel("read_only image2d_t b",
                                   "write_imagef(dst, p, read_imagef(src, p) - 0.5f * read_imagef(b, p));");
    expect_fates("invert[a];[a]" + halve() + "[b];[a][b]" + mix, "lfl");
}

TEST_P(Fusion, ReadsAPixelThatWasNotWrittenAsZero) {
    const std::string holes =
        kernel("", "if (p.x % 3 == 0) write_imagef(dst, p, read_imagef(src, p));") + ":partial=1";
    expect_fates(holes + ",invert", "fl");
    expect_fates(holes + ":global=owxoh/2,invert", "ll");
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
