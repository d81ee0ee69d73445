#include <cmath>
#include <type_traits>

#include "testing/subject.hpp"

namespace pixvet::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::StartsWith;
using ::testing::ThrowsMessage;

static_assert(!std::is_default_constructible_v<CheckedLaunch> && !std::is_aggregate_v<CheckedLaunch> &&
                  !std::is_constructible_v<CheckedLaunch, std::shared_ptr<const Program>, const Summary&,
                                           Launch, Report, std::vector<RuntimeGuard>, bool, double>,
              "only Checker::admit makes a CheckedLaunch");
static_assert(!std::is_assignable_v<decltype(std::declval<CheckedLaunch>().launch()), Launch>,
              "a launch cannot change once it is checked");

Launch runnable() {
    Launch launch = launch_over({100, 70});
    launch.device = small_device();
    return launch;
}

auto admitting(const std::string& source, const Launch& launch) {
    return [=] { Subject(source).checker().admit(launch); };
}

auto is_refused(const std::string& reason, const std::string& rule) {
    return ThrowsMessage<RefusedError>(
        AllOf(StartsWith("refused to launch 'k', which " + reason + "\n"), HasSubstr("[" + rule + "]")));
}

double iterations_of(const std::string& loop) {
    Launch launch{.arguments = {{"out", BufferArgument{4}}},
                  .range = NDRange{.dimensions = 1},
                  .device = small_device()};
    return Subject("kernel void k(global int* out) { int sum = 0; " + loop + " out[0] = sum; }")
        .checker()
        .admit(launch)
        .most_iterations();
}

TEST(Admit, CountsTheIterationsOfLoopsThatAreProvenToEnd) {
    using ::testing::Ge;
    using ::testing::Le;
    EXPECT_EQ(iterations_of(""), 1);
    // The test that ends a loop may count as one more.
    EXPECT_THAT(iterations_of("for (int i = 0; i < 1000; i += 2) sum ^= out[0] + i;"),
                AllOf(Ge(501), Le(503)));
    EXPECT_THAT(
        iterations_of("for (int i = 99; i >= 0; --i) for (int k = 0; k < 100; ++k) sum ^= out[0] + k;"),
        AllOf(Ge(10101), Le(10500)));
}

TEST(Admit, HasNoBoundForALoopThatMayNotEnd) {
    for (const char* loop :
         {"while (sum != out[0]) sum += 2;", "for (uchar i = 0; i <= out[0]; ++i) sum ^= i;",
          "for (int i = 0; i < 100; i += out[0] & 1) sum ^= i;",
          "for (int i = 0; i < 100; ++i) if (out[0] == i) --i;",
          "for (float x = out[0]; x < 1e9f; x += 1) sum ^= 1;"})
        EXPECT_EQ(iterations_of(loop), HUGE_VAL) << loop;
}

TEST(Admit, GivesTheLaunchAndProgramThatWereProven) {
    Launch launch = runnable();
    launch.complete = true;
    const CheckedLaunch checked = Subject(guarded_copy()).checker().admit(launch);  // outlives its checker
    EXPECT_EQ(checked.launch(), launch);
    EXPECT_EQ(checked.signature().name, "k");
    EXPECT_THAT(checked.program().resolved, HasSubstr(guarded_copy()));
    EXPECT_EQ(checked.report().verdict(), Verdict::safe);
    EXPECT_TRUE(checked.guards().empty());
}

TEST(Admit, RefusesAnUnsafeLaunch) {
    EXPECT_THAT(admitting(filter(fill), runnable()), is_refused("is unsafe", "write-out-of-bounds"));
}

TEST(Admit, AsksForAGuardOnJustTheUnprovenAccess) {
    const std::string source =
        filter(std::string(guard) + "p.x += (int)read_imagef(src, p).x;\n" + std::string(fill));
    const CheckedLaunch checked = Subject(source).checker().admit(runnable());
    EXPECT_EQ(checked.report().verdict(), Verdict::unproven);
    ASSERT_EQ(checked.guards().size(), 1U);
    ASSERT_EQ(checked.guards()[0].kind, RuntimeGuard::image_access);
    EXPECT_TRUE(checked.summary().image_accesses.at(checked.guards()[0].index).writes);
}

TEST(Admit, RefusesADoubtThatNoGuardCanSettleUnlessTrusted) {
    const std::string source =
        filter("if (read_imagef(src, (int2)(p.x & 1, 0)).x > 0) barrier(CLK_LOCAL_MEM_FENCE);\n" +
               std::string(guard).append(fill));
    Launch launch = runnable();
    EXPECT_THAT(admitting(source, launch), is_refused("is unproven", "unproven-access"));
    launch.trusted = true;
    EXPECT_NO_THROW(admitting(source, launch)());
    EXPECT_THAT(admitting(filter(fill), launch), is_refused("is unsafe", "write-out-of-bounds"));
}

TEST(Admit, RefusesASourceThatDoesNotCompile) {
    EXPECT_THAT(admitting(filter("nonsense;"), runnable()), is_refused("does not compile", "compile-error"));
}

TEST(Admit, RefusesALaunchThatLacksAnUnusedArgument) {
    EXPECT_THAT(admitting(guarded_copy("int unused"), runnable()),
                is_refused("is unsafe", "argument-mismatch"));
}

TEST(Admit, RefusesALaunchBeyondTheDevice) {
    Launch launch = runnable();
    launch.device->group_items = 64;
    EXPECT_THAT(admitting(guarded_copy(), launch), is_refused("is unsafe", "device-limit"));
}

TEST(Admit, RefusesAnUncoveredOutputUnlessItIsPartial) {
    Launch launch = runnable();
    launch.range->global[0] = 96;
    EXPECT_THAT(admitting(guarded_copy(), launch),
                is_refused("leaves pixels unwritten", "output-not-covered"));
    image(launch, "dst").partial = true;
    EXPECT_NO_THROW(admitting(guarded_copy(), launch)());
}

TEST(Admit, RefusesAnUnwrittenOutputUnlessItIsPartial) {
    const std::string source = filter("if (p.x < 0)" + std::string(copy));
    Launch launch = runnable();
    EXPECT_THAT(admitting(source, launch), is_refused("leaves pixels unwritten", "output-never-written"));
    image(launch, "dst").partial = true;
    EXPECT_NO_THROW(admitting(source, launch)());
}

TEST(Admit, NeedsARangeAndADevice) {
    Launch launch = runnable();
    launch.range.reset();
    EXPECT_THROW(admitting(guarded_copy(), launch)(), std::logic_error);
    EXPECT_THROW(admitting(guarded_copy(), launch_over({100, 70}))(), std::logic_error);
}

TEST(Check, RejectsARangeWhoseIdsDoNotFitAnInt) {
    const Subject subject(guarded_copy());
    Launch launch = launch_over({1, 1}, 1);
    launch.range->global[0] = NDRange::most_items;
    EXPECT_EQ(subject.verdict(launch), Verdict::safe);
    launch.range->offset[0] = 1;
    EXPECT_THROW(subject.check(launch), InputError);
}

TEST(Admit, RefusesACertainRaceInGlobalMemoryButNotOneThatHangsOnData) {
    Launch launch = runnable();
    launch.arguments["sums"] = BufferArgument{8};
    const auto adding_to = [](const std::string& cell) {
        return filter(std::string(guard) + "sums[" + cell + "] += p.x;" + std::string(copy),
                      "global int* sums");
    };
    EXPECT_THAT(admitting(adding_to("0"), launch), is_refused("is unsafe", "global-race"));
    const CheckedLaunch checked = Subject(adding_to("read_imagef(src, p).x > 0.5f")).checker().admit(launch);
    EXPECT_EQ(checked.report().verdict(), Verdict::unproven);
    EXPECT_EQ(only(checked.report(), Rule::global_race).severity(), Severity::warning);
}

/// Whether a launch of 112x80 is as good as one of 100x70.
bool may_round_up(const std::string& before_guard, std::string_view guard_line = guard) {
    Launch launch = launch_over({100, 70});
    launch.arguments["count"] = BufferArgument{4};
    const Subject subject(filter(before_guard + std::string(guard_line).append(copy), "global int* count"));
    EXPECT_TRUE(subject.program().compiles);
    return subject.checker().extra_items_are_idle(launch, {100, 70, 1});
}

TEST(ExtraItems, AreIdleBehindAGuard) {
    EXPECT_TRUE(may_round_up(""));
}

TEST(ExtraItems, AreIdleThoughTheyReadAndUsePrivateMemory) {
    EXPECT_TRUE(may_round_up("int seen[4]; seen[p.x & 3] = *count;\n"));
}

TEST(ExtraItems, AreBusyUnlessBothAxesAreGuardedExactly) {
    EXPECT_TRUE(may_round_up("", "if (p.x >= 100 || p.y >= 70) return;\n"));
    EXPECT_FALSE(may_round_up("", "if (p.x > 100 || p.y >= 70) return;\n"));
    EXPECT_FALSE(may_round_up("", "if (p.x >= 100 || p.y > 70) return;\n"));
    EXPECT_FALSE(may_round_up("", "if (p.x >= 100 && p.y >= 70) return;\n"));
}

TEST(ExtraItems, AreBusyIfTheyWriteInsideTheImage) {
    EXPECT_FALSE(may_round_up("p = min(p, get_image_dim(dst) - 1);\n"));
}

TEST(ExtraItems, AreBusyIfTheyWriteToABuffer) {
    EXPECT_FALSE(may_round_up("atomic_inc(count);\n"));
}

TEST(ExtraItems, AreBusyIfTheyCallWhatIsNotModelled) {
    EXPECT_FALSE(may_round_up("void elsewhere(void); elsewhere();\n"));
}

TEST(ExtraItems, ChangeTheResultOfAKernelThatAsksForTheRange) {
    EXPECT_FALSE(may_round_up("p.x = p.x % get_global_size(0);\n"));
    EXPECT_FALSE(may_round_up("if (get_num_groups(1) == 1) return;\n"));
}

TEST(ExtraItems, AreNotKnownToBeIdleWhenAnArgumentIsWrong) {
    Launch launch = launch_over({100, 70});
    launch.arguments["stray"] = int_argument(1);
    EXPECT_FALSE(Subject(guarded_copy()).checker().extra_items_are_idle(launch, {100, 70, 1}));
}

}  // namespace
}  // namespace pixvet::testing
