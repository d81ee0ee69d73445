#include "fixture.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace pixvet::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::AllOf;
using ::testing::HasSubstr;

class Recording : public WatchTest {
protected:
    Json record(const Words& command, Words flags = {}, const Words& settings = {}) const {
        fs::remove_all(folder / "r");
        flags.insert(flags.end(), {"--record", "r"});
        return watch(command, flags, settings).report.at("recording");
    }

    /// On the device that the subjects use.
    std::string replay(int status, const Words& flags = {}) const {
        Words words{"test", "r/suite.toml", "--device", "cpu"};
        words.insert(words.end(), flags.begin(), flags.end());
        return output_of(words, status);
    }

    fs::path copy_of(const std::string& name) const {
        for (const auto& entry : fs::recursive_directory_iterator(folder / "r/sources"))
            if (entry.path().filename().string().starts_with(name) && entry.path().extension() != "")
                return entry;
        return {};
    }

    static void edit(const fs::path& file, const std::string& from, const std::string& to) {
        write_file(file, replace_all(read_file(file, 1 << 20), from, to));
    }
};

TEST_F(Recording, KeepsTheFirstOfEachDistinctLaunchAndFailsTheCaseOfAnEditedKernel) {
    EXPECT_EQ(record(scene("correct"), {}, {"PIXVET_DEVICE=cpu"}).at("launches"), 2);
    EXPECT_THAT(output_of({"test", "r/suite.toml"}), HasSubstr("2 passed"));
    edit(copy_of("program-"), "how, p));", "how, p).yxzw * 2);");
    EXPECT_THAT(replay(1, {"--report", "report"}),
                AllOf(HasSubstr("passed: fill"), HasSubstr("failed: copy\n  'dst': 7000 pixels differ")));
    EXPECT_TRUE(fs::exists(folder / "report/index.html"));
    edit(folder / "r/suite.toml", "name = \"copy\"", "name = \"copy\"\nmax_diff = 1");
    replay(0);
    edit(copy_of("program-"), "if (any(p >= get_image_dim(dst))) return;", "");
    EXPECT_THAT(replay(1), HasSubstr("[write-out-of-bounds]"));
}

TEST_F(Recording, FollowsTheWorkingTreeAndNeedsNone) {
    folder.write("inc/step.h", "#define STEP 3\n");
    folder.write(
        "k.cl", "#include \"step.h\"\nkernel void k(global int* c) { c[get_global_id(0)] = STEP * GAIN; }\n");
    watch_script("host source '-I ../inc -D GAIN=2' < k.cl", {"--record", "r"});
    replay(0);
    edit(folder / "inc/step.h", "3", "4");
    EXPECT_THAT(replay(1), AllOf(HasSubstr("expected 6, actual 8"), HasSubstr("it runs with 'inc/step.h'")));
    edit(copy_of("step"), "3", "5");
    EXPECT_THAT(replay(2), HasSubstr("have changed since the recording"));
    edit(copy_of("step"), "5", "3");
    replay(0, {"--update"});
    fs::remove_all(folder / "inc");
    fs::remove(folder / "k.cl");
    replay(0);
    EXPECT_THAT(read_file(copy_of("source.json"), 1 << 20),
                ::testing::Not(HasSubstr(folder.path().string())));
}

TEST_F(Recording, FindsTheOriginalFromABuildFolderAndPassesArgumentsByPlace) {
    const std::string text = "kernel void k(global int* c) { c[get_global_id(0)] = 3; }\n";
    folder.write(".git/HEAD", "");
    folder.write("src/k.cl", text);
    folder.write("build/k.cl", text);
    watch_script("host source '' < build/k.cl", {"--record", "r"});
    folder.write("src/four.h", "#define FOUR 4\n");
    folder.write("src/k.cl",
                 "#include \"four.h\"\nkernel void k(global int* out) { out[get_global_id(0)] = FOUR; }\n");
    EXPECT_THAT(replay(1), AllOf(HasSubstr("expected 3, actual 4"), HasSubstr("it runs with 'src/k.cl'")));
}

TEST_F(Recording, HasEachKindOfArgumentAndTheBuildsRounding) {
    EXPECT_EQ(record(scene("shapes")).at("launches"), 1);
    replay(0);
    edit(copy_of("program-"), "1, 2, 3, 0", "1, 2, 4, 0");
    EXPECT_THAT(replay(1), HasSubstr("the worst is number 1 of the buffer"));
}

TEST_F(Recording, OfOpenCvReplays) {
    EXPECT_EQ(record({program_folder() / "watch-umat"}, {}, {"OPENCV_OPENCL_DEVICE=:CPU:"}).at("launches"),
              4);
    EXPECT_THAT(replay(0), HasSubstr("4 passed"));
}

TEST_F(Recording, SaysWhatItLeavesOut) {
    const auto reason = [&](const std::string& name, const Words& flags = {}) {
        return record(scene(name), flags).at("not_recorded").at(0).at("reason").get<std::string>();
    };
    EXPECT_THAT(reason("rounded", {"--block"}), HasSubstr("unsafe"));
    EXPECT_THAT(reason("gated"), HasSubstr("user event"));
    EXPECT_THAT(reason("correct", {"--record-limit", "60K"}), HasSubstr("--record-limit"));
    EXPECT_THAT(reason("correct", {"--kernel", "cpoy"}), HasSubstr("did you mean 'copy'"));
    EXPECT_EQ(record(scene("correct"), {"--kernel", "c*"}).at("launches"), 1);
    EXPECT_THAT(complaint({"watch", "--record", "r", "--", "true"}),
                HasSubstr("would replace 'r/suite.toml'"));
}

TEST_F(Recording, OfALaterVersionOrWithShortDataIsAnError) {
    record(scene("correct"), {"--kernel", "fill"});
    edit(folder / "r/001-fill.json", "100x70", "100x71");
    EXPECT_THAT(replay(2), HasSubstr("takes 28400 bytes, and its data has 28000"));
    edit(folder / "r/001-fill.json", "\"version\": 1", "\"version\": 2");
    EXPECT_THAT(replay(2), HasSubstr("update pixvet"));
}

}  // namespace
}  // namespace pixvet::testing
