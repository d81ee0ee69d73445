#include <regex>

#include "command.hpp"

namespace pixvet::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::AllOf;
using ::testing::EndsWith;
using ::testing::HasSubstr;

TEST_F(Command, ACrashInABuildNamesTheDriverAndLeavesAReproducer) {
    for (const char* fault : {"crash:build", "crash:codegen"}) {
        const std::string message = failure(fault);
        EXPECT_THAT(message, AllOf(HasSubstr("invert.cl: error: "), HasSubstr("[compiler-crash]"),
                                   HasSubstr("mock device (Mock, driver 7.5)"), HasSubstr("signal 11"),
                                   HasSubstr("choose another device with --device")));
        EXPECT_THAT(reproducer_in(message),
                    AllOf(HasSubstr("-cl-std=CL1.2"), HasSubstr("kernel void invert")));
    }
}

TEST_F(Command, ACompilerThatExitsHasCrashedAndIsQuoted) {
    EXPECT_THAT(failure("exit:build"), AllOf(HasSubstr("[compiler-crash]"), HasSubstr("cannot select")));
}

TEST_F(Command, ABuildThatHangsIsStopped) {
    failure("crash:build");  // so that the analysis is cached, and need not fit the limit
    const std::string message = failure("hang:build", {"PIXVET_HELPER_SECONDS=1"});
    EXPECT_THAT(message, AllOf(HasSubstr("[timeout]"), HasSubstr("driver 7.5"), HasSubstr("more than 1 s")));
    EXPECT_THAT(reproducer_in(message), HasSubstr("kernel void invert"));
}

TEST_F(Command, ABuildThatEatsMemoryIsStopped) {
    EXPECT_THAT(
        failure("grow:build", {"PIXVET_HELPER_MIB=400"}),
        AllOf(HasSubstr("[compiler-crash]"), HasSubstr("driver 7.5"), HasSubstr("more than 400 MiB")));
}

TEST_F(Command, ADriverThatIsOutOfMemorySaysSo) {
    for (const char* stage : {"build", "allocate", "upload", "enqueue", "run", "download"})
        EXPECT_THAT(failure(std::string("refuse:") + stage), HasSubstr("is out of memory")) << stage;
    for (const char* stage : {"pin", "upload", "download"})
        EXPECT_THAT(failure(std::string("refuse:") + stage, {"MOCK_OWN_MEMORY=1"}),
                    HasSubstr("is out of memory"))
            << stage;
}

TEST_F(Command, ACrashAfterTheBuildEndsWithStatus3) {
    for (const char* fault : {"crash:allocate", "crash:enqueue", "crash:run"})
        EXPECT_THAT(failure(fault), HasSubstr("most likely in the driver of mock device")) << fault;
}

TEST_F(Command, ALaunchThatFreezesIsNamedWithWhatToTry) {
    for (const char* fault : {"hang:enqueue", "hang:run"})
        EXPECT_THAT(
            failure(fault),
            AllOf(HasSubstr("kernel 'invert' did not finish within 1 s on mock device"),
                  HasSubstr("[timeout]"), HasSubstr("raise --timeout"), HasSubstr("another --device")));
}

TEST_F(Command, AllocationsAndTransfersHaveTheTimeoutToo) {
    EXPECT_THAT(failure("hang:allocate"), HasSubstr("an allocation did not finish"));
    for (const char* memory : {"MOCK_OWN_MEMORY=", "MOCK_OWN_MEMORY=1"}) {
        EXPECT_THAT(failure("hang:upload", {memory}), HasSubstr("an upload did not finish"));
        EXPECT_THAT(failure("hang:download", {memory}), HasSubstr("a download did not finish"));
    }
}

TEST_F(Command, OnlyADeviceWithItsOwnMemoryGetsPinnedMemoryAndThatOnce) {
    EXPECT_THAT(stages(), EndsWith("allocate upload enqueue run download "));
    const Image mapped = load_image(folder / "out.png");
    EXPECT_THAT(stages({"MOCK_OWN_MEMORY=1"}), EndsWith("allocate pin upload enqueue run download "));
    EXPECT_TRUE(load_image(folder / "out.png") == mapped);
    EXPECT_THAT(mapped.bytes(), ::testing::Each(std::byte{77}));
}

TEST_F(Command, NothingIsWaitedForBetweenStages) {
    EXPECT_THAT(stages({}, "invert,sobel,median=3"), HasSubstr("upload enqueue enqueue enqueue run"));
}

TEST_F(Command, ExplainingAndJsonChangeNothingThatTheDriverSees) {
    const std::string chain = "invert,sobel,median=3";
    // A timed launch has an event of its own, and all are waited for at the end.
    const auto seen = [&](const Words& flags) {
        return std::regex_replace(stages({}, chain, flags), std::regex("(run )+"), "run ");
    };
    seen({});
    for (const Words& flags : {Words{"--explain"}, Words{"--format", "json"}})
        EXPECT_EQ(seen(flags), seen({})) << flags[0];
}

TEST_F(Command, VerifyAndBenchHaveTheTimeout) {
    for (Words arguments : {Words{"verify", "invert"}, Words{"bench", "-f", "invert", "--size", "8x8"}}) {
        arguments.insert(arguments.end(), {"--device", "mock", "--timeout", "1"});
        const ProcessResult result = pixvet(arguments, {"MOCK_FAULT=hang:run"});
        EXPECT_EQ(result.status, 3);
        EXPECT_THAT(result.errors, HasSubstr("kernel 'invert' did not finish"));
    }
}

TEST_F(Command, ALimitMustBePositive) {
    for (const char* value : {"0", "-1", "nan", "soon"})
        EXPECT_EQ(pixvet({"verify", "--device", "mock", "--timeout", value}, {}).status, 2) << value;
    EXPECT_EQ(run("", {"PIXVET_HELPER_SECONDS=0"}).status, 2);
}

// Only the child process asks for code, so "crash:codegen" shows whether one is started.
TEST_F(Command, AWarmRunStartsNoBuilderUntilTheDriverChanges) {
    ASSERT_EQ(run("").status, 0);
    EXPECT_EQ(run("crash:codegen").status, 0);
    EXPECT_THAT(failure("crash:codegen", {"MOCK_VERSION=7.6"}), HasSubstr("driver 7.6"));
}

TEST_F(Command, ADamagedCacheVouchesForNothing) {
    ASSERT_EQ(run("").status, 0);
    for (const fs::path& entry : std::vector<fs::path>(fs::directory_iterator(folder / "cache"), {}))
        write_file(entry, "");
    EXPECT_THAT(failure("crash:codegen"), HasSubstr("[compiler-crash]"));
    EXPECT_EQ(run("").status, 0);
}

TEST_F(Command, ACacheThatCannotBeWrittenChangesNoResult) {
    const Words settings{"PIXVET_CACHE_DIR=in.png/cache"};
    EXPECT_EQ(run("", settings).status, 0);
    EXPECT_THAT(failure("crash:codegen", settings), HasSubstr("[compiler-crash]"));
}

TEST_F(Command, ACacheThatOthersCanWriteIsLeftAloneWithAWarning) {
    folder.write("cache/theirs", "");
    fs::permissions(folder / "cache", fs::perms::all);
    const ProcessResult result = run("");
    EXPECT_EQ(result.status, 0);
    EXPECT_THAT(result.errors, HasSubstr("the cache 'cache' is not used, since other users can write it"));
    EXPECT_EQ(std::distance(fs::directory_iterator(folder / "cache"), {}), 1);
}

TEST_F(Command, ClangCrashingGivesNoVerdict) {
    folder.write("k.cl", "#pragma clang __debug crash\nkernel void k() {}\n");
    const ProcessResult result = pixvet({"check", "k.cl", "-D", "N=2"}, {});
    EXPECT_EQ(result.status, 3);
    EXPECT_THAT(result.errors, AllOf(HasSubstr("k.cl: error: Clang"), HasSubstr("[compiler-crash]")));
    EXPECT_THAT(reproducer_in(result.errors), AllOf(HasSubstr("-D N=2"), HasSubstr("__debug crash")));
}

}  // namespace
}  // namespace pixvet::testing
