#include <future>

#include "command.hpp"
#include "image/noise.hpp"

namespace pixvet::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::StartsWith;

constexpr const char* cold = "build codegen load allocate ";
constexpr const char* warm = "load allocate ";

class Binaries : public Command {
protected:
    /// The cache's files that hold a binary of the mock's.
    std::vector<fs::path> entries() const {
        std::vector<fs::path> found;
        for (const fs::path& entry : fs::directory_iterator(folder / "cache"))
            if (read_file(entry, 1 << 24).ends_with("kind of binary")) found.push_back(entry);
        return found;
    }
};

TEST_F(Binaries, AColdRunCompilesOnceAndAWarmOneNever) {
    EXPECT_THAT(stages(), StartsWith(cold));
    EXPECT_THAT(stages(), StartsWith(warm));
}

TEST_F(Binaries, AreNotTakenForAnotherSourceDriverOrSetting) {
    stages();
    EXPECT_THAT(stages({}, "sobel"), StartsWith(cold));
    EXPECT_THAT(stages({"MOCK_VERSION=7.6"}), StartsWith(cold));
    EXPECT_THAT(stages({"POCL_EXTRA_BUILD_FLAGS=-cl-fast-relaxed-math"}), StartsWith(cold));
    EXPECT_THAT(stages(), StartsWith(warm));
}

TEST_F(Binaries, OneThatIsDamagedCutOrMisplacedIsBuiltAgain) {
    stages({}, "sobel");
    const std::string other = read_file(entries().at(0), 1 << 20);
    fs::remove(entries().at(0));
    stages();
    const fs::path entry = entries().at(0);
    const std::string sound = read_file(entry, 1 << 20);
    for (const std::string& bad : {sound.substr(0, sound.size() - 1) + "?", sound.substr(0, 70), other}) {
        write_file(entry, bad);
        EXPECT_THAT(stages(), StartsWith(cold));
        EXPECT_EQ(read_file(entry, 1 << 20), sound);
    }
}

TEST_F(Binaries, OneThatTheDriverNoLongerTakesIsReplaced) {
    stages();
    EXPECT_THAT(stages({"MOCK_FORMAT=second"}), StartsWith(cold));
    EXPECT_THAT(stages({"MOCK_FORMAT=second"}), StartsWith(warm));
}

TEST_F(Binaries, ADriverThatGivesOrTakesNoneBuildsTheSourceAndStartsNoBuilderAgain) {
    for (const std::string fault : {"MOCK_FAULT=refuse:codegen", "MOCK_FAULT=refuse:load"}) {
        fs::remove_all(folder / "cache");
        EXPECT_THAT(stages({fault}), ::testing::ContainsRegex("^build codegen (load )?build allocate"));
        EXPECT_THAT(stages({fault}), StartsWith("build allocate "));
    }
}

TEST_F(Binaries, AreNotSharedWhenPoclDeletesWhatItUnpacks) {
    EXPECT_THAT(stages({"POCL_KERNEL_CACHE=0"}), StartsWith(cold));
    EXPECT_THAT(stages({"POCL_KERNEL_CACHE=0"}), StartsWith("build allocate "));
}

TEST(RealBinaries, ServeProcessesThatRunTogetherAndOutliveTheDriversOwnCache) {
    const ScratchFolder folder;
    Image image = make_noise({{61, 47}, Layout::rgb}, 1);
    save_image(folder / "in.png", image);
    for (std::byte& value : image.bytes()) value = ~value;
    const auto inverts = [&](const std::string& drivers_cache, const std::string& output) {
        const ProcessResult result =
            run_process({"env", "-C", folder.path(), "PIXVET_CACHE_DIR=cache",
                         "POCL_CACHE_DIR=" + (folder / drivers_cache).string(), program_folder() / "pixvet",
                         "run", "in.png", "-f", "invert", "-o", output},
                        "", std::chrono::minutes(5));
        EXPECT_TRUE(result.succeeded()) << result.errors;
        return result.succeeded() && load_image(folder / output) == image;
    };
    for (const char* drivers_cache : {"first", "second"}) {
        std::vector<std::future<bool>> runs;
        for (const char* output : {"a.png", "b.png", "c.png"})
            runs.push_back(std::async(std::launch::async, inverts, drivers_cache, output));
        for (std::future<bool>& run : runs) EXPECT_TRUE(run.get());
    }
}

}  // namespace
}  // namespace pixvet::testing
