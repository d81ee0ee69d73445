#include <future>

#include "support/files.hpp"
#include "support/process.hpp"
#include "testing/places.hpp"
#include "testing/subject.hpp"

namespace pixvet::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

/// Only the solver can prove this write, among so many work-items.
const std::string hard_source = filter(
    "if (p.x < 0x40000000) write_imagef(dst, (int2)((p.x ^ p.y ^ p.x) - p.y + (p.x | p.y) + (p.x & p.y) - "
    "p.x - p.y, 0), (float4)(0));\n");

Launch hard_launch() {
    Launch launch = launch_over({1, 1}, 1);
    launch.range->global = {1 << 20, 1 << 20, 1};
    return launch;
}

/// The kernel shifts its write by SHIFT, which "shift.h" defines, and so is safe only if that is 0.
class Cached : public ::testing::Test {
protected:
    struct Result {
        Verdict verdict = Verdict::safe;
        std::string text;
        int helper_runs = 0;
    };

    void SetUp() override {
        set_shift("second/shift.h", 0);
        source.include_folders = {folder / "first", folder / "second"};
    }

    void set_shift(std::string_view header, int shift) const {
        folder.write(header, "#define SHIFT " + std::to_string(shift) + "\n");
    }

    /// As a new process would.
    Result run() const {
        Analyser analyser(Cache(cache), helper);
        const auto program = analyser.analyse(source);
        const Report report = Checker(program, program->kernel("k"), analyser.solver()).check(launch);
        return {report.verdict(), text_of(report), analyser.helper_runs()};
    }

    std::vector<fs::path> entries() const {
        return {fs::directory_iterator(cache), fs::directory_iterator()};
    }

    /// A helper that is this shell script.
    void use_helper(const std::string& script) {
        helper = folder.write("helper", "#!/bin/sh\n" + script + "\n");
        fs::permissions(helper, fs::perms::owner_all);
    }

    std::string real_helper() const {
        return "exec '" + (program_folder() / "pixvet-helper").string() + "' \"$@\"";
    }

    ScratchFolder folder;
    fs::path cache = folder / "cache";
    fs::path helper = program_folder() / "pixvet-helper";
    Source source{folder / "k.cl", "#include \"shift.h\"\n" +
                                       filter(std::string(guard) + "p.x += SHIFT;\n" + std::string(fill))};
    Launch launch = launch_over({100, 70});
};

TEST_F(Cached, AWarmRunStartsNoHelperAndSaysTheSame) {
    set_shift("second/shift.h", 1);
    const Result cold = run();
    const Result warm = run();
    EXPECT_EQ(cold.verdict, Verdict::unsafe);
    EXPECT_EQ(cold.helper_runs, 1);
    EXPECT_EQ(warm.helper_runs, 0);
    EXPECT_EQ(warm.text, cold.text);
}

TEST_F(Cached, OneAnalysisServesEverySize) {
    int helper_runs = 0;
    for (int side = 1; side <= 100; ++side) {
        launch = launch_over({side * 7, side});
        const Result result = run();
        EXPECT_EQ(result.verdict, Verdict::safe);
        helper_runs += result.helper_runs;
    }
    EXPECT_EQ(helper_runs, 1);
}

TEST_F(Cached, AWarmRunReusesTheSolversAnswers) {
    source.text = hard_source;
    launch = hard_launch();
    EXPECT_EQ(run().helper_runs, 2);
    const Result warm = run();
    EXPECT_EQ(warm.verdict, Verdict::safe);
    EXPECT_EQ(warm.helper_runs, 0);
}

TEST_F(Cached, AChangedSourceOrDefineIsAnalysedAgain) {
    EXPECT_EQ(run().verdict, Verdict::safe);
    source.text = replaced(source.text, "+= SHIFT", "+= OTHER");
    source.defines = {"OTHER=1"};
    EXPECT_EQ(run().verdict, Verdict::unsafe);
    source.defines = {"OTHER=0"};
    EXPECT_EQ(run().verdict, Verdict::safe);
}

TEST_F(Cached, AnotherDialectIsAnalysedAgain) {
    folder.write("second/shift.h", "#define SHIFT (__OPENCL_VERSION__ > 120)\n");
    EXPECT_EQ(run().verdict, Verdict::safe);
    source.dialect.opencl_version = 300;
    EXPECT_EQ(run().verdict, Verdict::unsafe);
}

TEST_F(Cached, AChangedIncludeIsSeenThoughItsSizeAndTimeAreTheSame) {
    EXPECT_EQ(run().verdict, Verdict::safe);
    const auto written = fs::last_write_time(folder / "second/shift.h");
    set_shift("second/shift.h", 1);
    fs::last_write_time(folder / "second/shift.h", written);
    EXPECT_EQ(run().verdict, Verdict::unsafe);
}

TEST_F(Cached, AChangedIncludeOfAnIncludeIsSeen) {
    folder.write("second/shift.h", "#include \"deep/inner.h\"\n");
    set_shift("second/deep/inner.h", 0);
    EXPECT_EQ(run().verdict, Verdict::safe);
    set_shift("second/deep/inner.h", 1);
    EXPECT_EQ(run().verdict, Verdict::unsafe);
}

TEST_F(Cached, AChangedEmbeddedIncludeIsSeen) {
    source = {.name = "k.cl", .text = source.text, .embedded = {{"shift.h", "#define SHIFT 0\n"}}};
    EXPECT_EQ(run().verdict, Verdict::safe);
    source.embedded["shift.h"] = "#define SHIFT 1\n";
    EXPECT_EQ(run().verdict, Verdict::unsafe);
}

TEST_F(Cached, ANewIncludeThatShadowsTheOldIsSeen) {
    EXPECT_EQ(run().verdict, Verdict::safe);
    set_shift("first/shift.h", 1);  // in a folder that did not exist
    EXPECT_EQ(run().verdict, Verdict::unsafe);
    set_shift("shift.h", 0);  // beside the source
    EXPECT_EQ(run().verdict, Verdict::safe);
}

TEST_F(Cached, ANewFileThatTheSourceAskedAboutIsSeen) {
    folder.write("second/shift.h",
                 "#if __has_include(\"extra.h\")\n#define SHIFT 1\n#else\n#define SHIFT 0\n#endif\n");
    EXPECT_EQ(run().verdict, Verdict::safe);
    folder.write("second/extra.h", "");
    EXPECT_EQ(run().verdict, Verdict::unsafe);
}

TEST_F(Cached, ADeletedIncludeIsMissedUntilItReturns) {
    EXPECT_EQ(run().verdict, Verdict::safe);
    fs::remove(folder / "second/shift.h");
    EXPECT_THAT(run().text, HasSubstr("'shift.h' file not found [compile-error]"));
    set_shift("second/shift.h", 0);
    EXPECT_EQ(run().verdict, Verdict::safe);
}

TEST_F(Cached, AnotherBuildOfTheHelperTrustsNoEntry) {
    use_helper(real_helper());
    run();
    EXPECT_EQ(run().helper_runs, 0);
    use_helper(real_helper() + " # rebuilt");
    EXPECT_EQ(run().helper_runs, 1);
}

TEST_F(Cached, ADamagedOrTruncatedEntryIsReplaced) {
    set_shift("second/shift.h", 1);
    const std::string expected = run().text;
    ASSERT_EQ(entries().size(), 1U);
    const fs::path entry = entries()[0];
    const std::string whole = read_file(entry, Source::most_bytes);
    std::vector<std::string> damaged{whole + "x", std::string(whole.size(), '\0')};
    for (const std::size_t at :
         {std::size_t{0}, std::size_t{40}, std::size_t{64}, whole.size() / 2, whole.size() - 1}) {
        damaged.push_back(whole.substr(0, at));
        damaged.emplace_back(whole)[at] ^= 1;
    }
    for (const std::string& bytes : damaged) {
        write_file(entry, bytes);
        const Result result = run();
        EXPECT_EQ(result.text, expected);
        EXPECT_EQ(result.helper_runs, 1);
        EXPECT_EQ(run().helper_runs, 0);
    }
}

TEST_F(Cached, TheEntryOfASafeSourceCannotStandInForAnother) {
    EXPECT_EQ(run().verdict, Verdict::safe);
    const std::string safe = read_file(entries().at(0), Source::most_bytes);
    source.text = filter(fill);
    run();
    for (const fs::path& entry : entries()) write_file(entry, safe);
    EXPECT_EQ(run().verdict, Verdict::unsafe);
}

TEST_F(Cached, AReadOnlyCacheWithAStaleEntryGivesTheNewResult) {
    EXPECT_EQ(run().verdict, Verdict::safe);
    for (const fs::path& entry : entries()) fs::permissions(entry, fs::perms::owner_read);
    fs::permissions(cache, fs::perms::owner_read | fs::perms::owner_exec);
    set_shift("second/shift.h", 1);
    EXPECT_EQ(run().verdict, Verdict::unsafe);
    fs::permissions(cache, fs::perms::owner_all);
}

// Unlike permissions, these obstacles also stop root.
TEST_F(Cached, ACacheThatCannotBeWrittenOnlyCostsTime) {
    run();
    const fs::path entry = entries().at(0);
    fs::remove(entry);
    fs::create_directory(entry);
    for (const fs::path& place : {cache, folder.write("file", "") / "cache"}) {
        cache = place;
        run();
        const Result again = run();
        EXPECT_EQ(again.verdict, Verdict::safe);
        EXPECT_EQ(again.helper_runs, 1);
    }
}

TEST_F(Cached, ConcurrentWritersAgreeAndLeaveOneWholeEntry) {
    set_shift("second/shift.h", 1);
    std::vector<std::future<Result>> writers(8);
    for (auto& writer : writers) writer = std::async(std::launch::async, [this] { return run(); });
    std::set<std::string> texts;
    for (auto& writer : writers) texts.insert(writer.get().text);
    const Result warm = run();
    EXPECT_THAT(texts, ::testing::ElementsAre(warm.text));
    EXPECT_EQ(warm.verdict, Verdict::unsafe);
    EXPECT_EQ(warm.helper_runs, 0);
    EXPECT_EQ(entries().size(), 1U);
}

TEST_F(Cached, AMissingHelperIsASystemError) {
    helper = folder / "absent";
    EXPECT_THAT([&] { run(); }, ThrowsMessage<SystemError>(HasSubstr("it belongs beside pixvet")));
}

TEST_F(Cached, AHelperThatDiesGivesNoVerdict) {
    use_helper("kill -KILL $$");
    EXPECT_THAT([&] { run(); }, ThrowsMessage<SystemError>(AllOf(HasSubstr("signal 9"), HasSubstr("k.cl"))));
}

TEST_F(Cached, ASolverThatDiesProvesNothingAndIsAskedAgain) {
    source.text = hard_source;
    launch = hard_launch();
    const fs::path broken = folder.write("broken", "");
    use_helper("[ \"$1\" = solve ] && [ -e '" + broken.string() + "' ] && exit 1\n" + real_helper());
    EXPECT_EQ(run().verdict, Verdict::unproven);
    fs::remove(broken);
    EXPECT_EQ(run().verdict, Verdict::safe);
}

}  // namespace
}  // namespace pixvet::testing
