#include <csignal>

#include "fixture.hpp"
#include "support/files.hpp"

namespace pixvet::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

using WatchCommand = WatchTest;

TEST_F(WatchCommand, ItsStatusIsTheCommandsUnlessThereIsAnError) {
    EXPECT_EQ(watch_script("host correct; exit 42").process.status, 42);
    const Watched faulty = watch_script("host aliased; exit 42", {"--block"});
    EXPECT_EQ(faulty.process.status, 1);
    EXPECT_EQ(faulty.report["status"], 42);
}

TEST_F(WatchCommand, ABaselineAcceptsItsFindingsAndNoOthers) {
    watch(scene("aliased"), {"--block", "--baseline", "accepted.json", "--update-baseline"});
    const Watched again = watch_script("host aliased; true", {"--block", "--baseline", "accepted.json"});
    EXPECT_EQ(again.process.status, 0);
    EXPECT_EQ(again.report["kernels"][0]["verdict"], "unsafe");
    EXPECT_THAT(again.process.errors, Not(HasSubstr("error:")));
    EXPECT_EQ(watch_script("host rounded; true", {"--block", "--baseline", "accepted.json"}).process.status,
              1);
}

TEST_F(WatchCommand, ALaunchIsHeldToItsContracts) {
    const std::string kernel = "kernel void k(global int* c) { c[get_global_id(0)] = 0; }";
    EXPECT_THAT(watch_source("// pixvet: require bytes(c) == 32\n" + kernel).counts(),
                ElementsAre(1, 0, 0, 0));
    EXPECT_THAT(watch_source("// pixvet: require bytes(c) > 32\n" + kernel).rules(),
                ElementsAre("contract-violation"));
}

TEST_F(WatchCommand, RepeatsAreCountedEvenIfTheirProcessIsKilled) {
    const Watched watched = watch(scene("killed"));
    EXPECT_EQ(watched.process.status, 128 + SIGKILL);
    EXPECT_THAT(watched.counts(), ElementsAre(10, 0, 0, 0));
}

TEST_F(WatchCommand, ThreadsAndProcessesAreCountedTogether) {
    const Watched watched = watch_script("host threads & host threads & host rounded; host rounded; wait");
    const std::string& said = watched.process.errors;
    EXPECT_THAT(watched.counts(), ElementsAre(400, 6, 0, 0));
    EXPECT_EQ(watched.report["processes"], 4);
    EXPECT_EQ(said.find("error:"), said.rfind("error:"));
}

TEST_F(WatchCommand, AProgramThatALauncherLeavesIsWaitedForAndADaemonIsNot) {
    // The launcher ends once its program has greeted the watch, and that goes on only after this.
    const Watched watched = watch_script(
        "sleep 600 > /dev/null 2>&1 & echo $! > daemon; "
        "(while kill -0 $$ 2> /dev/null; do sleep 0.05; done; echo 'kernel void k(global int* c) {}') | host "
        "source & "
        "until [ -d work ]; do sleep 0.05; done");
    kill(std::stoi(read_file(folder / "daemon", 32)), SIGKILL);
    EXPECT_THAT(watched.counts(), ElementsAre(1, 0, 0, 0));
    EXPECT_THAT(watched.process.errors, HasSubstr("has left processes running"));
}

TEST_F(WatchCommand, ASignalGoesOnToTheCommandAndTheSummaryStillComes) {
    const Watched watched = watch_script("host correct; kill -TERM $PPID; exec sleep 60");
    EXPECT_EQ(watched.process.status, 128 + SIGTERM);
    EXPECT_THAT(watched.process.errors, HasSubstr("10 safe"));
}

TEST_F(WatchCommand, ARunThatSawNothingSaysWhy) {
    const Watched blind = watch_script("env -u OPENCL_LAYERS " + host() + " rounded");
    EXPECT_THAT(blind.process.errors, HasSubstr("warning: nothing was checked: no process loaded the layer"));
    EXPECT_THAT(blind.process.errors, Not(HasSubstr("safe")));
    EXPECT_EQ(blind.report["warnings"].size(), 1U);
    EXPECT_EQ(watch({"true"}).process.status, 1);
    EXPECT_THAT(watch(scene("idle")).process.errors, HasSubstr("used OpenCL, but no launch was seen"));
}

TEST_F(WatchCommand, ALoaderThatTakesNoLayersIsAFailure) {
    // Oclgrind's runtime stands in for the loader, and knows no layers.
    const std::string loader = "/usr/lib/oclgrind/liboclgrind-rt.so";
    if (!std::filesystem::exists(loader)) GTEST_SKIP() << "it needs Oclgrind";
    const Words settings{"LD_PRELOAD=" + loader, "LSAN_OPTIONS=detect_leaks=0",
                         "ASAN_OPTIONS=verify_asan_link_order=0"};
    const Watched watched = watch({program_folder() / "pixvet", "devices"}, {}, settings);
    EXPECT_EQ(watched.process.status, 3);
    EXPECT_THAT(watched.process.errors, HasSubstr("the OpenCL loader does not take layers"));

    const ProcessResult blocking = pixvet({"watch", "--block", "--", "touch", "ran"}, settings);
    EXPECT_EQ(blocking.status, 3);
    EXPECT_FALSE(std::filesystem::exists(folder / "ran"));
}

TEST_F(WatchCommand, TheCommandKeepsItsFlagsAndOtherLayers) {
    const ProcessResult result = pixvet({"watch", "sh", "-c", "echo $OPENCL_LAYERS $0 $1", "--block", "-o"},
                                        {"OPENCL_LAYERS=other.so"});
    EXPECT_THAT(result.output, ::testing::EndsWith("pixvet-layer.so:other.so --block -o\n"));
}

TEST_F(WatchCommand, SarifHasTheFindingsAndWhatWasNotChecked) {
    EXPECT_EQ(pixvet({"watch", "-o", "r.sarif", "--", "sh", "-c", host() + " rounded; " + host() + " binary"})
                  .status,
              1);
    const Json run = Json::parse(read_file(folder / "r.sarif", 1 << 20))["runs"][0];
    ASSERT_EQ(run["results"].size(), 1U);
    EXPECT_EQ(run["results"][0]["ruleId"], "write-out-of-bounds");
    EXPECT_EQ(run["invocations"][0]["executionSuccessful"], false);
    EXPECT_THAT(run["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"],
                HasSubstr("a binary"));
    EXPECT_EQ(run["properties"]["counts"]["unsafe"], 3);
}

TEST_F(WatchCommand, AGivenFormatOutranksTheFilesName) {
    pixvet({"watch", "-o", "r.json", "--format", "text", "--", host(), "rounded"});
    EXPECT_THAT(read_file(folder / "r.json", 1 << 20), HasSubstr("[write-out-of-bounds]\n"));
}

TEST_F(WatchCommand, BadUsageIsRefusedBeforeTheCommandStarts) {
    EXPECT_THAT(complaint({"watch"}), HasSubstr("COMMAND"));
    EXPECT_THAT(complaint({"watch", "--", "no-such-program"}), HasSubstr("cannot start 'no-such-program'"));
    EXPECT_THAT(complaint({"watch", "--format", "json", "--", "touch", "ran"}), HasSubstr("needs -o FILE"));
    EXPECT_THAT(complaint({"watch", "-o", "in.png/r.json", "--", "touch", "ran"}), HasSubstr("not a folder"));
    EXPECT_THAT(complaint({"watch", "--capture", "in.png", "--", "touch", "ran"}), HasSubstr("not a folder"));
    EXPECT_THAT(complaint({"watch", "--blok", "--", "touch", "ran"}), HasSubstr("did you mean '--block'"));
}

}  // namespace
}  // namespace pixvet::testing
