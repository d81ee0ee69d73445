// Which launches reach the driver, and with which range. A faulty kernel is only ever prepared, so none can
// run even if a test fails.

#include <gmock/gmock.h>

#include "enqueue_spy.hpp"
#include "image/names.hpp"
#include "image/noise.hpp"
#include "runtime/pipeline.hpp"
#include "testing/chains.hpp"

namespace pixvet {
namespace {

using namespace testing;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::StartsWith;

const std::string guard = "if (any(p >= get_image_dim(dst))) return;\n";
const std::string copy = "write_imagef(dst, p, read_imagef(src, p));\n";

/// Runs a kernel that should copy its input, and gives the range that the driver got.
std::string range_of(const std::string& source, Size size) {
    const Image input = make_noise({size}, 1);
    take_enqueued_ranges();
    EXPECT_TRUE(run_chain(Probe(source).chain(), input, false) == input);
    const std::vector<Size> ranges = take_enqueued_ranges();
    EXPECT_EQ(ranges.size(), 1U);
    return to_string(ranges.at(0));
}

/// Why the probe is not run after a good stage.
std::string refusal_of(const Probe& probe, Size size = {101, 67}) {
    std::string why = "admitted";
    take_enqueued_ranges();
    try {
        const Pipeline pipeline(shared_runner(), probe.chain("invert,probe"), {size}, true);
    } catch (const RefusedError& error) {
        why = error.what();
    }
    EXPECT_EQ(take_enqueued_ranges().size(), 0U);
    return why;
}

TEST(Range, IsRoundedUpForAGuardedKernel) {
    EXPECT_EQ(range_of(kernel_with(guard + copy), {101, 71}), "128x72");
}

TEST(Range, IsExactForAKernelWithoutAGuard) {
    for (const Size size : {Size{101, 71}, Size{100, 70}, Size{1, 1}})
        EXPECT_EQ(range_of(kernel_with(copy), size), to_string(size));
}

TEST(Range, IsExactForAKernelThatGuardsOneAxis) {
    EXPECT_EQ(range_of(kernel_with("if (p.x >= get_image_width(dst)) return;" + copy), {101, 71}), "101x71");
}

TEST(Range, IsExactForAKernelThatReadsBeforeItsGuard) {
    EXPECT_EQ(range_of(kernel_with("float4 v = read_imagef(src, p);" + guard + "write_imagef(dst, p, v);"),
                       {101, 71}),
              "101x71");
}

TEST(Range, IsExactForAGuardedKernelThatTakesItForTheImageSize) {
    const std::string scaled = "(float4)((float)get_global_size(0) / get_image_width(dst))";
    EXPECT_EQ(range_of(kernel_with(guard + "write_imagef(dst, p, read_imagef(src, p) * " + scaled + ");"),
                       {101, 71}),
              "101x71");
}

TEST(Range, IsExactWhereExtraItemsWouldSafelyOverwritePixels) {
    EXPECT_EQ(range_of(kernel_with("const int2 q = min(p, get_image_dim(dst) - 1);"
                                   "write_imagef(dst, q, all(p == q) ? read_imagef(src, q) : 0);"),
                       {101, 71}),
              "101x71");
}

TEST(Range, IsRoundedUpToTheGroupSizeThatAKernelRequires) {
    const std::string required = "__attribute__((reqd_work_group_size(5, 3, 1))) ";
    EXPECT_EQ(range_of(required + kernel_with(guard + copy), {101, 71}), "105x72");
    EXPECT_EQ(range_of(required + kernel_with(copy), {100, 72}), "100x72");
    EXPECT_THAT(refusal_of(Probe(required + kernel_with(copy))), HasSubstr("[ndrange-not-divisible]"));
}

TEST(Refusal, NamesTheStageTheLineAndTheWorkItemOfAWriteOutsideTheImage) {
    EXPECT_THAT(
        refusal_of(Probe(kernel_with(guard + "write_imagef(dst, p + (int2)(1, 0), 0);"))),
        AllOf(StartsWith("probe: refused to launch 'probe', which is unsafe"), HasSubstr("probe.cl:4:"),
              HasSubstr("[write-out-of-bounds]"), HasSubstr("work-item (100, ")));
}

TEST(Refusal, DependsOnTheSizeAtHand) {
    const Probe probe(kernel_with(guard + "write_imagef(dst, p, read_imagef(src, p.yx));"));
    EXPECT_EQ(refusal_of(probe, {67, 67}), "admitted");
    EXPECT_THAT(refusal_of(probe, {67, 68}), HasSubstr("[read-out-of-bounds]"));
}

TEST(Refusal, CatchesAReadOfTheWrongChannelType) {
    EXPECT_THAT(
        refusal_of(Probe(kernel_with(guard + "write_imagef(dst, p, convert_float4(read_imageui(src, p)));"))),
        HasSubstr("[channel-type-mismatch]"));
}

TEST(Refusal, CatchesPortsThatAreTheWrongWayRound) {
    EXPECT_THAT(refusal_of(Probe("kernel void probe(write_only image2d_t src, read_only image2d_t dst) {"
                                 "write_imagef(src, (int2)(get_global_id(0), get_global_id(1)), 0); }")),
                HasSubstr("[port-access]"));
}

TEST(Refusal, CatchesAnArgumentThatTheFilterDoesNotDeclare) {
    EXPECT_THAT(refusal_of(Probe("kernel void probe(read_only image2d_t src, write_only image2d_t dst, float "
                                 "gain) { write_imagef(dst, (int2)(0), gain); }")),
                AllOf(HasSubstr("'gain'"), HasSubstr("[argument-mismatch]")));
}

TEST(Refusal, ShowsWhyAKernelDoesNotCompile) {
    EXPECT_THAT(refusal_of(Probe(kernel_with("write_imagef(dst, p, colour);"))),
                AllOf(HasSubstr("'colour'"), HasSubstr("[compile-error]")));
}

TEST(Refusal, CatchesAnOutputThatIsNeverWritten) {
    EXPECT_THAT(refusal_of(Probe(kernel_with(""))), HasSubstr("[output-never-written]"));
}

TEST(Refusal, CatchesUnwrittenPixelsUnlessTheOutputIsDeclaredPartial) {
    const std::string source = kernel_with("if (any(p >= get_image_dim(dst) - 1)) return;" + copy);
    EXPECT_THAT(refusal_of(Probe(source)), HasSubstr("[output-not-covered]"));
    EXPECT_EQ(refusal_of(Probe(source, WriteOnlyImage::partial)), "admitted");
}

}  // namespace
}  // namespace pixvet
