#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>

#include "fixture.hpp"
#include "image/convert.hpp"
#include "image/noise.hpp"
#include "runtime/lowered_launch.hpp"
#include "testing/chains.hpp"

namespace pixvet::testing {
namespace {

using ::testing::HasSubstr;

using Lowering = LoweringTest;
PIXVET_FOR_CPU_AND_GPU(Lowering);

constexpr const char* box = R"(
    float4 sum = 0;
    for (int y = -radius; y <= radius; ++y)
        for (int x = -radius; x <= radius; ++x) sum += read_imagef(src, s, p + (int2)(x, y));
    write_imagef(dst, p, gain * sum + offset / 255.0f);)";

const CheckedLaunch& last_launch(const Schedule& schedule) {
    return std::get<CheckedLaunch>(schedule.stages.back().steps.back());
}

std::vector<std::uint64_t> interior_of(const Schedule& schedule) {
    return last_launch(schedule).launch().find<NumberArgument>("inner")->lanes;
}

Image every_code_value(Depth depth) {
    const int count = static_cast<int>(white(depth)) + 1;
    std::vector<double> values(count);
    for (int i = 0; i < count; ++i) values[i] = i;
    return from_code_values({{256, count / 256}, Layout::gray, depth}, values);
}

TEST_P(Lowering, BuildsAgainForALoopBoundAndForNoOtherValueOrSize) {
    const std::string filter = kernel("int radius, float gain, int offset", box);
    const auto builds_for = [&](const std::string& values, Size size) {
        const int before = runner().builds();
        EXPECT_EQ(fates_of(schedule_of(filter + values, {size})), "l");
        return runner().builds() - before;
    };
    builds_for(":radius=1:gain=0.1:offset=0", {67, 23});
    EXPECT_EQ(builds_for(":radius=1:gain=0.11:offset=7", {67, 23}), 0);
    for (const Size size : {Size{1, 1}, {7, 7}, {1000, 3}})
        EXPECT_EQ(builds_for(":radius=1:gain=0.1:offset=7", size), 0);
    const int builds = builds_for(":radius=2:gain=0.1:offset=0", {67, 23});
    // A GPU that poses as a CPU may take two.
    EXPECT_TRUE(builds == 1 ||
                (builds == 2 && test_device().kind == DeviceInfo::gpu && GetParam() == DeviceInfo::cpu))
        << builds;
}

TEST_P(Lowering, BuildsOnceForAllValuesOfAModeThatTheKernelCannotTellApart) {
    const std::string filter = kernel(
        "int mode", "write_imagef(dst, p, mode == 0 ? 1 - read_imagef(src, p) : read_imagef(src, p));");
    const Image input = make_noise({{67, 23}}, 1);
    EXPECT_FALSE(result_of(filter + ":mode=0", input) == input);
    EXPECT_TRUE(result_of(filter + ":mode=1", input) == input);
    const int builds = runner().builds();
    for (const int mode : {2, -5, 1000})
        EXPECT_TRUE(result_of(fmt::format("{}:mode={}", filter, mode), input) == input);
    EXPECT_EQ(runner().builds(), builds);
}

TEST_P(Lowering, KeepsTheBorderCodeForJustTheFootprintsReach) {
    const Schedule schedule = schedule_of(
        kernel("int radius, float gain, int offset", box) + ":radius=2:gain=1:offset=0", {{102, 24}});
    // A GPU's blocks are 4 pixels wide, and start at a multiple of that.
    const std::uint64_t left = GetParam() == DeviceInfo::gpu ? 4 : 2;
    EXPECT_EQ(interior_of(schedule), (std::vector<std::uint64_t>{left, 2, 100, 22}));
    EXPECT_EQ(interior_of(schedule_of("invert", {{100, 24}})), (std::vector<std::uint64_t>{0, 0, 100, 24}));
}

TEST_P(Lowering, MovesManyPixelsAtOnceInAnAuthorsOwnBorderCode) {
    for (const char* chain : {"bilateral=3", "rotate=17"}) {
        const std::string text = last_launch(schedule_of(chain, {{67, 23}, Layout::gray})).program().resolved;
        const std::string block =
            text.substr(text.find("bool block("), text.rfind("return true") - text.find("bool block("));
        EXPECT_THAT(text, ::testing::Not(HasSubstr("#define LANES 1\n#define ROWS 1\n"))) << chain;
        EXPECT_THAT(block, ::testing::Not(HasSubstr(" % "))) << chain;
    }
}

TEST_P(Lowering, UnrollsALoopOnlyAsFarAsItStaysQuickToBuild) {
    const auto lines_for = [](const std::string& chain) {
        const Schedule schedule = make_schedule(shared_runner(), parse_chain(chain),
                                                {{{67, 23}, Layout::rgba, Depth::f32}}, {.optimize = false});
        const Part part = survey_launch(runner(), schedule.stages[0].launches.back().checked);
        const Lowered lowered =
            runner().analyser().lower(FusedLaunch({&part}).request(runner().device_info()));
        EXPECT_EQ(lowered.obstacle, "");
        return std::ranges::count(lowered.text, '\n');
    };
    const auto rolled = lines_for("gaussian=100");
    EXPECT_GT(lines_for("gaussian=3"), 2 * rolled);
    // PoCL takes about a millisecond for a line, and far more from some 5000 on.
    const int most = GetParam() == DeviceInfo::gpu ? 9000 : 5000;
    for (const char* chain : {"gaussian=6", "gaussian=10", "gaussian=21", "gaussian=25", "median=5"})
        EXPECT_LT(lines_for(chain), most) << chain;
}

TEST_P(Lowering, RoundsEachCodeValueCorrectlyWhereAStepCouldShowIt) {
    const std::string copy =
        kernel("", "write_imagef(dst, p, read_imagef(src, p));") + ":widen=0:format=r32f";
    for (const Depth depth : {Depth::u8, Depth::u16}) {
        const std::vector<double> floats = code_values(result_of(copy, every_code_value(depth)));
        int wrong = 0;
        for (int k = 0; k < std::ssize(floats); ++k)
            wrong += floats[k] != static_cast<float>(k / white(depth));
        EXPECT_EQ(wrong, 0);
    }
}

TEST_P(Lowering, KeepsEachCodeValueThroughArithmetic) {
    const std::string scale =
        kernel("float one", "write_imagef(dst, p, one * read_imagef(src, p));") + ":widen=0:one=1";
    for (const Depth depth : {Depth::u8, Depth::u16})
        EXPECT_TRUE(result_of(scale, every_code_value(depth)) == every_code_value(depth));
}

TEST_P(Lowering, ComplementsEachCodeValueWithoutFloats) {
    const std::string negative = kernel("", "write_imagef(dst, p, 1 - read_imagef(src, p));") + ":widen=0";
    for (const Depth depth : {Depth::u8, Depth::u16}) {
        const Image input = every_code_value(depth);
        std::vector<double> expected = code_values(input);
        for (double& value : expected) value = white(depth) - value;
        EXPECT_EQ(code_values(result_of(negative, input)), expected);
        EXPECT_THAT(last_launch(schedule_of(negative, input.info())).program().resolved,
                    ::testing::Not(HasSubstr("float")));
    }
}

TEST_P(Lowering, StoresNanAsBlackAndSaturatesTheInfinities) {
    const std::string filter = kernel("float zero",
                                      "const float v = read_imagef(src, p).x * zero; write_imagef(dst, p, "
                                      "(float4)(v / zero, 1 / v, -1 / v, 0.5f));");
    const std::vector<double> values = code_values(result_of(filter + ":zero=0", make_noise({{67, 2}}, 1)));
    for (const std::ptrdiff_t x : {0, 66})
        EXPECT_THAT(std::vector(values.begin() + 4 * x, values.begin() + 4 * x + 4),
                    ::testing::ElementsAre(0, 255, 0, 128));
}

TEST_P(Lowering, GivesAGrayBorderTheAlphaOfTheSpecification) {
    const std::string filter =
        kernel("sampler_t beyond", "write_imagef(dst, p, read_imagef(src, beyond, p - 100).wwww);") +
        ":beyond=clamp:widen=0";
    EXPECT_THAT(code_values(result_of(filter, make_noise({{5, 4}, Layout::gray}, 1))), ::testing::Each(255));
    EXPECT_THAT(code_values(result_of(filter, make_noise({{5, 4}}, 1))), ::testing::Each(0));
}

TEST_P(Lowering, HasTheGeometricBuiltInsForHugeAndTinyVectors) {
    const std::string filter = kernel("float scale", R"(
        const float3 v = read_imagef(src, p).xyz + 0.5f;
        float whole;
        const float part = fract(2.5f * (p.x & 1) + 0.125f, &whole);
        write_imagef(dst, p, (float4)(length(v * scale) / scale, normalize(v * scale).y, distance(v, cross(v, v.zxy)), part + whole));)");
    for (const char* scale : {"1", "1e30", "1e-30"})
        EXPECT_LE(distance_of(filter + ":scale=" + scale, make_noise({{67, 3}, Layout::rgba, Depth::f32}, 1)),
                  1)
            << scale;
}

TEST_P(Lowering, TakesArraysTablesAndSeveralOutputs) {
    const std::string filter =
        kernel("write_only image2d_t other, global const float4* table", R"(
        float window[3];
        for (int i = 0; i < 3; ++i) window[i] = read_imagef(src, s, p + (int2)(i - 1, 0)).x;
        const uchar4 codes = convert_uchar4_sat_rte(read_imagef(src, p) * 255);
        write_imagef(dst, p, table[codes.y & 1] * window[p.x % 3]);
        if (all(p < get_image_dim(other))) write_imagef(other, p, (float4)((as_uint(codes) >> 20) / 4095.0f));)") +
        ":table=1|0.5|0.25|1|0|1|0.5|0.75:other.size=iw/2xih/2:other.format=r16[out][second]";
    EXPECT_EQ(fates_of(schedule_of(filter)), "l");
    EXPECT_LE(distance_of(filter, make_noise({{67, 23}}, 1)), 1);
}

TEST_P(Lowering, KeepsOnePixelsHugeAngleFromItsNeighbours) {
    const std::string filter = kernel("", R"(
        const float angle = p.x % 8 == 3 ? 1e9f : read_imagef(src, p).x * 0.02f;
        float whole;
        const float zero = fract(-1.0f - p.x, &whole);
        write_imagef(dst, p, (float4)(sin(angle) * 40, tan(angle) * 40, cos(angle), signbit(zero)));)");
    EXPECT_LE(distance_of(filter, make_noise({{67, 3}}, 1)), 1);
}

TEST_P(Lowering, KeepsABlackPixelFromItsNeighboursPowerOfDoubles) {
    const std::string filter =
        kernel("", "write_imagef(dst, p, (float)pow((double)read_imagef(src, p).x, 1 / 2.2));") + ":widen=0";
    const ImageInfo info{{64, 16}, Layout::gray};
    std::vector<double> values = code_values(make_noise(info, 1));
    for (int y = 0; y < info.size.height; ++y) values[y * info.size.width + 16 + y] = 0;
    const Image input = from_code_values(info, values);
    for (double& value : values) value = 255 * std::pow(value / 255, 1 / 2.2);
    // Half a code value for the rounding, and the floats on either side are off by far less than the rest.
    EXPECT_THAT(code_values(result_of(filter, input)),
                ::testing::Pointwise(::testing::DoubleNear(0.501), values));
    // Only some processors show the fault, so the call that has it must not be there.
    EXPECT_THAT(last_launch(schedule_of(filter, info)).program().resolved,
                ::testing::Not(::testing::ContainsRegex("pow\\([^;]*double(8|16)")));
}

TEST_P(Lowering, LeavesWorkItemsBeyondASmallerOutputToTheFrame) {
    const std::string filter = kernel("write_only image2d_t small", R"(
        write_imagef(dst, p, read_imagef(src, p));
        if (all(p < get_image_dim(src) / 2)) write_imagef(small, p, 1 - read_imagef(src, p));)") +
                               ":small.size=iw/2xih/2[out][second]";
    EXPECT_EQ(interior_of(schedule_of(filter, {{64, 24}})), (std::vector<std::uint64_t>{0, 0, 32, 12}));
    EXPECT_LE(distance_of(filter, make_noise({{64, 24}}, 1)), 1);
}

TEST_P(Lowering, KeepsEveryRowOfAFlatRangeWhoseLoopBoundCanEndTheKernel) {
    const std::string filter = file_with(R"(
        constant sampler_t s = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
        kernel void k(read_only image2d_t src, write_only image2d_t dst, int width, int height, int side) {
            const int i = get_global_id(0);
            if (i >= width * height || side % 2 == 0) return;
            const int2 p = (int2)(i % width, i / width);
            float4 sum = 0;
            for (int x = 0; x < side; ++x) sum += read_imagef(src, s, p + (int2)(x - side / 2, 0));
            write_imagef(dst, p, sum / side);
        })") + ":side=5:global=ow*oh";
    EXPECT_EQ(fates_of(schedule_of(filter)), "l");
    EXPECT_LE(distance_of(filter, make_noise({{67, 23}}, 1)), 1);
}

TEST_P(Lowering, KeepsTheEdgeOfAnOutputThatALoopBoundMoves) {
    const std::string filter = file_with(R"(
        kernel void k(read_only image2d_t src, write_only image2d_t dst, int side) {
            const int2 p = (int2)(get_global_id(0), get_global_id(1));
            const int r = (side - 1) / 2;
            if (any(p < r) || any(p >= get_image_dim(src) - r)) return;
            float4 sum = 0;
            for (int i = 0; i < side; ++i) sum += read_imagef(src, p - r + i);
            write_imagef(dst, p - r, sum / side);
        })") + ":side=5:size=63x19:global=iwxih";
    EXPECT_EQ(fates_of(schedule_of(filter + ",invert")), "ll");
    EXPECT_LE(distance_of(filter, make_noise({{67, 23}}, 1)), 1);
}

TEST_P(Lowering, SaysWhyAKernelRunsAsWritten) {
    const auto reason = [&](const std::string& filter) {
        const Schedule schedule = schedule_of(filter, {{64, 32}});
        EXPECT_EQ(fates_of(schedule), "w");
        EXPECT_THAT(schedule.stages[0].failures, ::testing::IsEmpty());
        return schedule.stages[0].launches[0].obstacle;
    };
    EXPECT_THAT(reason(kernel("", "write_imagef(dst, p, (float4)(get_local_id(0) / 64.0f));")),
                HasSubstr("work-group"));
    EXPECT_THAT(
        reason(kernel("",
                      "write_imagef(dst, p, read_imagef(src, convert_int2(read_imagef(src, p).xy * 255)));")),
        HasSubstr("not all its accesses are proven"));
    EXPECT_THAT(reason(kernel("", "int e; write_imagef(dst, p, (float4)frexp(read_imagef(src, p).x, &e));")),
                HasSubstr("it calls frexp"));
    if (GetParam() == DeviceInfo::gpu) {
        EXPECT_THAT(
            reason(kernel("sampler_t l", "write_imagef(dst, p, read_imagef(src, l, convert_float2(p)));") +
                   ":l=linear"),
            HasSubstr("texture unit"));
    }
}

}  // namespace
}  // namespace pixvet::testing
