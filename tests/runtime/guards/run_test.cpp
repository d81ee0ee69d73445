// What a guarded launch means for a run.

#include <gmock/gmock.h>

#include "image/noise.hpp"
#include "lookup.hpp"
#include "testing/chains.hpp"
#include "testing/places.hpp"

namespace pixvet::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

const std::string look_up = "write_imagef(dst, p, (float4)(table[n], 0, 0, 0));";

/// Maps each of the first `count` red values to itself.
std::vector<float> identity(int count) {
    std::vector<float> table(count);
    for (int i = 0; i < count; ++i) table[i] = static_cast<float>(i) / 255;
    return table;
}

CheckedLaunch launch_of(const Lookup& lookup, Size size, Runner& runner = shared_runner()) {
    return std::get<CheckedLaunch>(
        make_schedule(runner, lookup.chain(), {ImageInfo{size}}, {false}).stages.at(0).steps.back());
}

TEST(GuardedRun, GivesThePixelsOfAProvenKernel) {
    const Lookup lookup("write_imagef(dst, p, read_imagef(src, p + (int)table[0]));");
    const Image input = make_noise({{37, 21}}, 1);
    EXPECT_EQ(launch_of(lookup, {37, 21}).guards().size(), 1U);
    EXPECT_TRUE(run_chain(lookup.chain(), input, false) == input);
}

TEST(GuardedRun, FailsWithADiagnosticLikeTheCheckers) {
    EXPECT_EQ(Lookup(look_up, identity(10)).failure(12),
              "lookup: a guard stopped 'lookup'\n"
              "lookup.cl:4:35: error: read of 4 bytes at offset 48 is outside 'table', which has 40 bytes "
              "[buffer-out-of-bounds]\n"
              "    4 |     " +
                  look_up +
                  "\n"
                  "      |                                   ^\n"
                  "  note: work-item (5, 3) gets here, in the range 16x8\n"
                  "  note: a guard caught this while the kernel ran, so the run has no result\n"
                  "  help: keep the index below 10 (it is 12), or make 'table' larger: this access alone "
                  "needs 52 bytes");
}

TEST(GuardedRun, CatchesAnErrorThatACommentSuppresses) {
    const Lookup lookup(
        "if (p.x == 15) write_imagef(dst, p + (int2)(1, 0), 0); // pixvet: ignore write-out-of-bounds");
    EXPECT_THAT(lookup.failure(0),
                AllOf(HasSubstr("a guard stopped"), HasSubstr("error: write to 'dst' at (16, ")));
}

TEST(GuardedRun, GivesNoImageUntilARunSucceeds) {
    const Lookup lookup(look_up, identity(10));
    Pipeline pipeline(shared_runner(), lookup.chain("lookup,lookup"), marked(0).info(), false);
    EXPECT_NE(refusal_from([&] { run(pipeline, marked(10)); }), "");
    EXPECT_NE(refusal_from([&] { pipeline.download(); }), "");
    EXPECT_NE(refusal_from([&] { pipeline.finish(); }), "");
    EXPECT_TRUE(run(pipeline, marked(9)) == marked(9));
}

TEST(GuardedRun, FailsAtTheStageThatIsAtFault) {
    const Lookup lookup(look_up, identity(255));
    Pipeline pipeline(shared_runner(), lookup.chain("invert,lookup,invert"), marked(0).info(), false);
    pipeline.upload(marked(0));
    pipeline.run_stage(0);
    EXPECT_THAT(refusal_from([&] { pipeline.run_stage(1); }), StartsWith("lookup: a guard stopped"));
}

TEST(GuardedRun, BuildsNothingForAnotherSizeAndStartsNoHelperWhenWarm) {
    const ScratchFolder cache;
    const Lookup lookup(look_up, identity(10));
    Runner cold(test_device(), Analyser(Cache(cache.path())));
    const Pipeline first(cold, lookup.chain(), {{16, 8}}, false);
    const int builds = cold.builds();
    const Lookup longer(look_up, identity(20));
    Pipeline second(cold, longer.chain(), {{24, 12}}, false);
    EXPECT_TRUE(run(second, marked(19, {24, 12})) == marked(19, {24, 12}));
    EXPECT_EQ(cold.builds(), builds);

    Runner warm(test_device(), Analyser(Cache(cache.path())));
    const Pipeline third(warm, lookup.chain(), {{16, 8}}, false);
    EXPECT_EQ(warm.helper_runs(), 0);
}

TEST(GuardedRun, IsNotNeededForAProvenLaunch) {
    const CheckedLaunch checked = launch_of(Lookup(look_up, identity(256)), {16, 8});
    EXPECT_TRUE(checked.guards().empty());
    EXPECT_EQ(&shared_runner().program_for(checked), &checked.program());
}

TEST(GuardedRun, AddsNoWorkItemsThatCouldTripAGuard) {
    const Lookup early(
        "const float4 v = read_imagef(src, p + n);"
        "if (all(p < get_image_dim(dst))) write_imagef(dst, p, v);",
        {0}, false);
    const Lookup early_lookup(
        "const float v = table[n * p.x]; if (all(p < get_image_dim(dst))) write_imagef(dst, p, v);", {0},
        false);
    EXPECT_EQ(launch_of(early, {15, 6}).launch().range->global, (Extent{15, 6, 1}));
    EXPECT_EQ(launch_of(early_lookup, {15, 6}).launch().range->global, (Extent{15, 6, 1}));
    EXPECT_EQ(launch_of(Lookup(look_up), {15, 6}).launch().range->global, (Extent{16, 8, 1}));
}

// The launches below are never enqueued.

TEST(Unguardable, IsRefusedUnlessTheUserAllowsIt) {
    const Lookup lookup("if (n > 9) barrier(CLK_LOCAL_MEM_FENCE);" + look_up, identity(256), false);
    Runner runner(test_device());
    EXPECT_THAT(refusal_from([&] {
                    launch_of(lookup, {16, 8}, runner);
                }),
                AllOf(HasSubstr("[unproven-access]"), HasSubstr("--allow-unproven")));
    runner.allow_unproven(true);
    EXPECT_EQ(launch_of(lookup, {16, 8}, runner).report().verdict(), Verdict::unproven);
}

TEST(Unguardable, DoesNotIncludeACertainFault) {
    const Lookup lookup("write_imagef(dst, p + 1, 0);");
    Runner runner(test_device());
    for (const bool allowed : {false, true}) {
        runner.allow_unproven(allowed);
        EXPECT_THAT(refusal_from([&] {
                        launch_of(lookup, {16, 8}, runner);
                    }),
                    AllOf(HasSubstr("[write-out-of-bounds]"), Not(HasSubstr("--allow-unproven"))));
    }
}

TEST(Unguardable, IncludesAKernelThatCannotBeWritten) {
    const Lookup lookup(
        "typedef int Many __attribute__((vector_size(128))); "
        "write_imagef(dst, p, table[(*(global const Many*)table)[3]]);",
        identity(32));
    EXPECT_THAT(
        refusal_from([&] {
            launch_of(lookup, {16, 8});
        }),
        HasSubstr("it cannot run guarded: lookup.cl:4: cannot write a value of LLVM's type '<32 x i32>'"));
}

}  // namespace
}  // namespace pixvet::testing
