#include <unistd.h>

#include "command.hpp"
#include "device/catalogue.hpp"
#include "image/noise.hpp"

namespace pixvet::testing {
namespace {

namespace fs = std::filesystem;

TEST_F(Command, PoclIsToldToDeclareTheImageFunctionsOfOpenClC12) {
    const std::string needed = "MOCK_OPTION=-cl-std=CL1.2 -w -D__opencl_c_images=1";
    EXPECT_EQ(run("", {needed, "MOCK_PLATFORM=Portable Computing Language"}).status, 0);
    EXPECT_THAT(failure("", {needed}), ::testing::HasSubstr("the driver rejects"));
}

/// It leaves a library's header and its table of sections.
std::string spoil_inside(std::string bytes) {
    std::fill(bytes.begin() + 64, bytes.end() - 2048, 'x');
    return bytes;
}

class RealPocl : public ::testing::Test {
protected:
    void SetUp() override {
        if (std::ranges::none_of(list_devices(), is_pocl)) GTEST_SKIP() << "PoCL is not installed";
        save_image(folder / "in.png", inverted);
        for (std::byte& value : inverted.bytes()) value = ~value;
    }

    void expect_a_run(const Words& settings) const {
        fs::remove(folder / "out.png");
        Words command{"env",
                      "-C",
                      folder.path(),
                      "-u",
                      "POCL_CACHE_DIR",
                      "-u",
                      "XDG_CACHE_HOME",
                      "PIXVET_CACHE_DIR=cache",
                      "TMPDIR=" + folder.path().string(),
                      "HOME=/dev/null",
                      "POCL_WORK_GROUP_SPECIALIZATION=1"};
        command.insert(command.end(), settings.begin(), settings.end());
        command.insert(command.end(), {program_folder() / "pixvet", "run", "in.png", "-f", "invert", "-o",
                                       "out.png", "--no-optimize", "--device", "pocl"});
        const ProcessResult result = run_process(command, "", std::chrono::minutes(5));
        ASSERT_TRUE(result.succeeded()) << result.errors;
        EXPECT_TRUE(load_image(folder / "out.png") == inverted);
    }

    /// Returns how many files it has changed.
    int damage(const fs::path& cache, const std::function<std::string(std::string)>& change) const {
        int count = 0;
        for (const fs::path& file : std::vector<fs::path>(fs::recursive_directory_iterator(cache), {})) {
            if (file.extension() != ".so" && file.extension() != ".bc") continue;
            write_file(file, change(read_file(file, 1 << 28)));
            ++count;
        }
        return count;
    }

    ScratchFolder folder;
    Image inverted = make_noise({{16, 8}, Layout::rgb}, 1);
};

// One test, since each empty cache costs PoCL seconds.
TEST_F(RealPocl, RunsWithNoWritableHomeAndWithADamagedCache) {
    expect_a_run({});
    const fs::path cache = folder / ("pixvet-pocl-" + std::to_string(geteuid()));
    EXPECT_EQ(fs::status(cache).permissions(), fs::perms::owner_all);

    for (const fs::path& file : std::vector<fs::path>(fs::recursive_directory_iterator(cache), {}))
        if (file.extension() == ".pixvet") fs::remove(file);  // as if the run had been killed
    EXPECT_GE(damage(cache, [](const std::string& bytes) { return bytes.substr(0, bytes.size() / 2); }), 3);
    expect_a_run({"POCL_CACHE_DIR=/proc/none"});

    // Now the builder meets the damage first.
    EXPECT_GE(damage(cache, spoil_inside), 3);
    fs::remove_all(folder / "cache");
    expect_a_run({"POCL_CACHE_DIR=" + cache.string()});
}

}  // namespace
}  // namespace pixvet::testing
