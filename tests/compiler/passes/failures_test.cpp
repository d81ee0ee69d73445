#include <fmt/core.h>
#include <gmock/gmock.h>

#include "image/noise.hpp"
#include "support/files.hpp"
#include "support/process.hpp"
#include "testing/chains.hpp"
#include "testing/places.hpp"

namespace pixvet::testing {
namespace {

/// Runs a copy of pixvet, whose helper programs are scripts that can fail in place of the real ones.
class FailingOptimiser : public ::testing::Test {
protected:
    FailingOptimiser() {
        std::filesystem::copy_file(program_folder() / "pixvet", folder_ / "pixvet");
        save_image(folder_ / "in.png", input_);
        stand_in_for("pixvet-helper", R"(echo >>helpers; [ "$1" = each ] || exec "$real" "$@"
            while read -r job <&3; do
                if [ "$job" = "$JOB" ]; then echo >>faults; eval "$FAULT"; fi
                "$real" "$job" && echo >&3 || exit
            done)");
        stand_in_for("pixvet-builder", R"(request=$(mktemp); cat >"$request"; echo >>builds
            if [ -n "$TEXT" ] && grep -qE "$TEXT" "$request"; then echo >>faults; eval "$FAULT"; fi
            exec "$real" "$@" <"$request")");
    }

    /// $FAULT is a command for the helper's $JOB, and for a build whose source matches $TEXT.
    ProcessResult run(const std::string& chain, const std::vector<std::string>& settings) {
        for (const char* log : {"faults", "builds", "helpers"}) folder_.write(log, "");
        std::vector<std::string> command{
            "env",
            "-C",
            folder_.path(),
            "PIXVET_CACHE_DIR=cache",
            "TMPDIR=" + folder_.path().string(),
            "LD_LIBRARY_PATH=" + (program_folder() / "../lib:").string() + environment("LD_LIBRARY_PATH")};
        command.insert(command.end(), settings.begin(), settings.end());
        command.insert(command.end(), {"./pixvet", "run", "in.png", "-f", chain, "-o", "out.png"});
        return run_process(command, "", std::chrono::minutes(5));
    }

    /// In the last run: "faults", or the starts of "builds" or of "helpers".
    std::size_t count_of(const char* log) const { return read_file(folder_ / log, 1 << 10).size(); }

    void expect_paid_once(const std::string& chain, const std::vector<std::string>& settings,
                          const std::string& reason) {
        SCOPED_TRACE(reason);
        for (const bool is_first : {true, false}) {
            std::filesystem::remove(folder_ / "out.png");
            const ProcessResult result = run(chain, settings);
            ASSERT_EQ(result.status, 0) << result.errors;
            EXPECT_THAT(result.errors,
                        ::testing::HasSubstr("pixvet: warning: " + chain + " runs in a slower form"));
            EXPECT_THAT(result.errors, ::testing::HasSubstr(reason));
            EXPECT_EQ(count_of("faults"), is_first ? 1U : 0U);
            EXPECT_TRUE(load_image(folder_ / "out.png") == run_chain(parse_chain(chain), input_, false));
        }
    }

private:
    void stand_in_for(const std::string& program, const char* commands) {
        const std::filesystem::path script = folder_.write(
            program,
            fmt::format("#!/bin/sh\nreal='{}'\n{}\n", (program_folder() / program).string(), commands));
        std::filesystem::permissions(script, std::filesystem::perms::owner_all);
    }

    ScratchFolder folder_;
    Image input_ = make_noise({{40, 9}}, 1);
};

// Each has a limit of its own, since a failure is remembered only for the same limits.
TEST_F(FailingOptimiser, ALoweredKernelRunsAsWrittenWithAWarningAndIsNotTriedAgain) {
    expect_paid_once("invert", {"JOB=survey", "FAULT=kill -KILL $$", "PIXVET_HELPER_SECONDS=301"}, "crashed");
    expect_paid_once("invert", {"JOB=lower", "FAULT=exit 1", "PIXVET_HELPER_SECONDS=302"}, "crashed");
    expect_paid_once("invert", {"TEXT=_lowered", "FAULT=kill -KILL $$", "PIXVET_HELPER_SECONDS=303"},
                     "crashed");
    expect_paid_once("invert", {"TEXT=_lowered", "FAULT=echo no >&2; exit 65", "PIXVET_HELPER_SECONDS=304"},
                     "cannot build");
    expect_paid_once("invert", {"TEXT=_lowered", "FAULT=exec sleep 60", "PIXVET_HELPER_SECONDS=1"},
                     "more than 1 s");
}

TEST_F(FailingOptimiser, AChainStartsEachHelperOnceAndOneFailureSparesTheOthers) {
    if (test_device().kind != DeviceInfo::cpu) GTEST_SKIP() << "a GPU's tuned kernels may be built first";
    EXPECT_EQ(run("resize=20:5,invert", {}).errors, "");
    EXPECT_EQ(count_of("helpers"), 1U);
    EXPECT_EQ(count_of("builds"), 1U);

    const ProcessResult result = run("resize=30:5:linear,gray", {"TEXT=_lowered", "FAULT=kill -KILL $$"});
    EXPECT_EQ(result.status, 0) << result.errors;
    EXPECT_THAT(result.errors, ::testing::HasSubstr("gray runs in a slower form"));
    EXPECT_THAT(result.errors, ::testing::Not(::testing::HasSubstr("linear runs in a slower form")));
}

TEST_F(FailingOptimiser, ATunedKernelGivesWayToThePlainOneUnlessNothingBuilds) {
    EXPECT_EQ(run("erode=3", {"TEXT=kernel", "FAULT=kill -KILL $$"}).status, 3);
    expect_paid_once("erode=3", {"TEXT=(WINDOW cpu_|void )morphology", "FAULT=kill -KILL $$"}, "crashed");
}

}  // namespace
}  // namespace pixvet::testing
