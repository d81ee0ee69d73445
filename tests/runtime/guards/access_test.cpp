// Each kind of guard, on the last value that it passes and the first that it stops.

#include <gmock/gmock.h>

#include <cmath>

#include "device/memory.hpp"
#include "lookup.hpp"
#include "runtime/dispatch.hpp"
#include "testing/chains.hpp"

namespace pixvet::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

void expect_limit(const Lookup& lookup, int good, int bad, const std::string& message) {
    EXPECT_EQ(lookup.failure(good), "");
    EXPECT_THAT(lookup.failure(bad),
                AllOf(HasSubstr("a guard stopped"), HasSubstr(message), HasSubstr("work-item (5, 3)")));
}

std::string writing(const std::string& value) {
    return "write_imagef(dst, p, (float4)(" + value + "));";
}

std::string sampling(const std::string& flags, const std::string& coord) {
    return "const sampler_t s = CLK_ADDRESS_NONE | " + flags + ";" +
           writing("read_imagef(src, s, " + coord + ")");
}

TEST(ImageGuard, StopsAWritePastTheLastColumn) {
    expect_limit(Lookup("write_imagef(dst, p + (int2)(n, 0), 1);"), 10, 11,
                 "write to 'dst' at (16, 3) is outside the 16x8 image [write-out-of-bounds]");
}

TEST(ImageGuard, StopsAReadAboveTheFirstRow) {
    expect_limit(Lookup(writing("read_imagef(src, p - (int2)(0, n))")), 3, 4,
                 "read of 'src' at (5, -1) is outside the 16x8 image [read-out-of-bounds]");
}

TEST(ImageGuard, CountsBothPixelsOfALinearRead) {
    expect_limit(Lookup(sampling("CLK_FILTER_LINEAR", "(float2)(0.5f + n / 4.0f, 1)")), 59, 60,
                 "linear read of 'src' at (15.5, 1) touches a pixel outside");
}

TEST(ImageGuard, ScalesANormalizedCoordinate) {
    expect_limit(
        Lookup(sampling("CLK_NORMALIZED_COORDS_TRUE | CLK_FILTER_NEAREST", "(float2)(0, n / 64.0f)")), 63, 64,
        "read of 'src' at (0, 1) is outside");
}

TEST(ImageGuard, StopsACoordinateThatIsNotANumber) {
    expect_limit(Lookup(sampling("CLK_FILTER_NEAREST", "(float2)(1, table[n & 1])"), {2, std::nanf("")}), 0,
                 1, "at (1, NaN)");
}

TEST(ImageGuard, FollowsTheSamplerThatTheHostGives) {
    Runner& runner = shared_runner();
    const ReadyKernel& kernel = runner.ready({"given.cl", R"(
        kernel void given(read_only image2d_t src, sampler_t sampler, write_only image2d_t dst) {
            const int2 p = (int2)(get_global_id(0), get_global_id(1));
            write_imagef(dst, p, read_imagef(src, sampler, (float2)(1 + 255 * read_imagef(src, p).x, 1)));
        })"},
                                             "");
    const Storage storage(Storage::image, marked(0).info());
    DeviceImage src(runner.device(), storage);
    const DeviceImage dst(runner.device(), storage);
    const auto fails = [&](Sampler sampler, int red) {
        const Launch launch{
            {{"src", ImageArgument{storage.size, storage.format(), Access::read_only, false, 0}},
             {"sampler", sampler},
             {"dst", ImageArgument{storage.size, storage.format(), Access::write_only, false, 1}}},
            NDRange{.global = {16, 8, 1}},
            kernel.limits};
        Dispatch dispatch(runner, kernel.checker->admit(launch), std::array{src.memory(), dst.memory()});
        src.upload(marked(red));
        dispatch.enqueue(nullptr);
        runner.device().finish();
        return dispatch.take_failure().has_value();
    };
    EXPECT_FALSE(fails({}, 14));
    EXPECT_TRUE(fails({}, 16));
    EXPECT_FALSE(fails({.address = Sampler::clamp}, 16));
    EXPECT_FALSE(fails({.linear = true}, 14));
    EXPECT_TRUE(fails({.linear = true}, 15));
}

TEST(BufferGuard, StopsAReadPastTheEnd) {
    expect_limit(
        Lookup(writing("table[n]"), std::vector<float>(10)), 9, 10,
        "read of 4 bytes at offset 40 is outside 'table', which has 40 bytes [buffer-out-of-bounds]");
}

TEST(BufferGuard, StopsAReadBeforeTheStart) {
    expect_limit(Lookup(writing("table[2 - n]"), std::vector<float>(3)), 2, 3,
                 "at offset -4 is outside 'table'");
}

TEST(BufferGuard, StopsAnAccessThatIsLargerThanItsBuffer) {
    expect_limit(Lookup(writing("n ? vload4(0, table) : 0")), 0, 1, "read of 16 bytes at offset 0");
}

TEST(BufferGuard, CountsAllOfAVectorLoad) {
    expect_limit(Lookup(writing("vload3(n, table), 1"), std::vector<float>(11)), 2, 3,
                 "read of 12 bytes at offset 36");
}

TEST(BufferGuard, StopsAMisalignedRead) {
    expect_limit(Lookup(writing("*(global const float4*)(table + n)"), std::vector<float>(300)), 4, 5,
                 "at offset 20 is not aligned to the 16 bytes that its type needs [misaligned-access]");
}

TEST(BufferGuard, EndsASearchThatRunsOffTheEnd) {
    expect_limit(Lookup("global const float* at = table; while (*at < n) ++at;" + writing("*at"), {1, 2, 3}),
                 3, 4, "at offset 12 is outside 'table'");
}

TEST(ArrayGuard, HoldsAChosenPointerToItsOwnArray) {
    const Lookup lookup(
        "float few[2] = {0}, many[9] = {0}; float* chosen = n & 1 ? few : many; chosen[n / 2] = 1;" +
        writing("few[1] + many[8]"));
    expect_limit(lookup, 3, 5, "write of 4 bytes at offset 8 is outside 'few'");
    expect_limit(lookup, 16, 18, "write of 4 bytes at offset 36 is outside 'many'");
}

TEST(ArrayGuard, StopsASubscriptThatStaysInsideItsStruct) {
    expect_limit(Lookup("struct { float a[4], b[20]; } s = {0}; s.a[n & 7] = 1;" + writing("s.b[0]")), 3, 4,
                 "subscript 4 is outside an array of 4");
}

TEST(ArrayGuard, StopsACopyOfAStruct) {
    expect_limit(Lookup("typedef struct { float v[5]; } Row; Row row = ((global const Row*)table)[n];" +
                            writing("row.v[p.x & 3]"),
                        std::vector<float>(14)),
                 1, 2, "read of 20 bytes at offset 40");
}

TEST(ArrayGuard, LetsAWorkItemGoOnToItsBarrier) {
    expect_limit(Lookup("local int bins[32]; const int me = get_local_id(1) * 8 + get_local_id(0);"
                        "bins[me] = 0; barrier(CLK_LOCAL_MEM_FENCE);"
                        "atomic_inc(bins + n); barrier(CLK_LOCAL_MEM_FENCE);" +
                            writing("bins[me] / 32.0f"),
                        {0}, false),
                 31, 32, "write of 4 bytes at offset 128 is outside 'bins'");
}

}  // namespace
}  // namespace pixvet::testing
