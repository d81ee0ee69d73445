#include "fixture.hpp"

namespace pixvet::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

struct Planted {
    const char* scene;
    const char* rule;
    int safe = 0;
    int unsafe = 1;
};

void PrintTo(const Planted& planted, std::ostream* out) {
    *out << planted.scene;
}

class WatchedFault : public WatchTest, public ::testing::WithParamInterface<Planted> {};

TEST_P(WatchedFault, IsBlockedAndItsCaptureShowsItAgain) {
    const auto [name, rule, safe, unsafe] = GetParam();
    const Watched watched = watch(scene(name), {"--block", "--capture", "saved"});
    if (watched.process.errors.find("was not set through the loader") != std::string::npos)
        GTEST_SKIP() << "this PoCL has an extension that sets arguments unseen";
    EXPECT_EQ(watched.process.status, 1) << watched.process.errors;
    EXPECT_THAT(watched.rules(), ElementsAre(rule)) << watched.process.errors;
    EXPECT_THAT(watched.counts(), ElementsAre(safe, unsafe, 0, 0));
    std::string refusals;
    for (int i = 0; i < unsafe; ++i) refusals += "status -59\n";
    EXPECT_EQ(watched.process.output, refusals);
    EXPECT_THAT(replay_captures(), ElementsAre(errors_in(watched.report)));
}

INSTANTIATE_TEST_SUITE_P(
    Scenes, WatchedFault,
    ::testing::Values(Planted{"aliased", "image-aliased"}, Planted{"sampler", "sampler-integer-coords"},
                      Planted{"rounded", "write-out-of-bounds", 0, 3}, Planted{"image-flags", "port-access"},
                      Planted{"buffer-flags", "port-access", 1}, Planted{"unset", "argument-mismatch"},
                      Planted{"long-for-int", "argument-mismatch"}, Planted{"short-struct", "struct-layout"},
                      Planted{"small-tile", "buffer-out-of-bounds"}, Planted{"huge-group", "device-limit"},
                      Planted{"reuse", "buffer-out-of-bounds", 10, 10},
                      Planted{"sub-buffer", "buffer-out-of-bounds", 2}, Planted{"overlap", "global-race", 2},
                      Planted{"restrict", "argument-mismatch", 1}, Planted{"link", "buffer-out-of-bounds", 1},
                      Planted{"rebuild", "buffer-out-of-bounds", 1},
                      Planted{"clone", "buffer-out-of-bounds"}));

using WatchedLaunch = WatchTest;

TEST_F(WatchedLaunch, AFindingIsPrintedOnceWithItsLineSizesAndWitness) {
    const Watched watched = watch(scene("rounded"));
    const std::string& said = watched.process.errors;
    EXPECT_EQ(watched.process.status, 1);
    EXPECT_THAT(watched.process.output, IsEmpty()) << "nothing is blocked";
    EXPECT_THAT(said, HasSubstr(":2:5: error: write to 'dst' at (100, 0) is outside the 100x70 image"));
    EXPECT_THAT(said, HasSubstr("    2 |     write_imagef(dst, (int2)"));
    EXPECT_THAT(said, HasSubstr("work-item (100, 0) gets here"));
    EXPECT_THAT(said,
                HasSubstr("'fill' is launched with the range 112x80 in groups of 16x16, 'dst' 100x70 rgba8"));
    EXPECT_EQ(said.find("error:"), said.rfind("error:"));
    EXPECT_THAT(said, HasSubstr("3 launches: 0 safe, 3 unsafe, 0 unproven, 0 not checked"));
}

TEST_F(WatchedLaunch, ACorrectProgramGivesWhatItGivesAlone) {
    const ProcessResult alone = run_process(scene("correct"), "", std::chrono::minutes(2));
    const Watched watched = watch(scene("correct"), {"--block", "--strict"});
    EXPECT_EQ(alone.output, "sum 140000\n");
    EXPECT_EQ(watched.process.output, alone.output);
    EXPECT_EQ(watched.process.errors, "pixvet: 10 launches: 10 safe, 0 unsafe, 0 unproven, 0 not checked\n");
    EXPECT_EQ(watched.process.status, 0);
}

TEST_F(WatchedLaunch, OneThatIsUnprovenRunsAndFailsOnlyAStrictWatch) {
    const Watched watched = watch(scene("scatter"), {"--block"});
    EXPECT_EQ(watched.process.status, 0);
    EXPECT_THAT(watched.process.output, IsEmpty());
    EXPECT_THAT(watched.counts(), ElementsAre(0, 0, 1, 0));
    EXPECT_EQ(watch(scene("scatter"), {"--strict"}).process.status, 1);
}

TEST_F(WatchedLaunch, OneFromABinaryIsCountedWithTheReason) {
    const Watched watched = watch(scene("binary"));
    EXPECT_EQ(watched.process.status, 1);
    EXPECT_EQ(watched.report["kernels"][0]["verdict"], "not-checked");
    EXPECT_THAT(watched.process.errors,
                HasSubstr("count: 2 not checked (its program was loaded from a binary)"));
}

TEST_F(WatchedLaunch, OneThatCannotBeReportedIsStillCounted) {
    const Watched watched = watch(scene("no-files"), {"--strict"});
    EXPECT_THAT(watched.counts(), ElementsAre(1, 0, 0, 1)) << watched.process.errors;
    EXPECT_EQ(watched.process.status, 1);
}

TEST_F(WatchedLaunch, OneOnAReleasedBufferIsNeverSafe) {
    const Watched watched = watch(scene("released"), {}, {"LSAN_OPTIONS=detect_leaks=0"});
    EXPECT_THAT(watched.counts(), ElementsAre(0, 0, 0, 1));
    EXPECT_EQ(watched.reason(), "'cells' was released after it was set");
}

TEST_F(WatchedLaunch, ThoseOfOpenCvAreCheckedOnEveryRunInSpiteOfItsCache) {
    const Words settings{"OPENCV_OPENCL_DEVICE=:CPU:",
                         "OPENCV_OPENCL_CACHE_DIR=" + (folder / "cache").string()};
    const std::string program = program_folder() / "watch-umat";
    const ProcessResult alone =
        run_process({"env", settings[0], settings[1], program}, "", std::chrono::minutes(2));
    const Watched watched = watch({program}, {}, settings);
    ASSERT_EQ(alone.status, 0);
    EXPECT_EQ(watched.process.output, alone.output);
    EXPECT_THAT(watched.counts(), ElementsAre(4, 0, 0, 0)) << watched.process.errors;
}

}  // namespace
}  // namespace pixvet::testing
