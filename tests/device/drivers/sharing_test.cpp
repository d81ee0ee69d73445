// A device that other processes use too.

#include <nlohmann/json.hpp>

#include "command.hpp"
#include "device/device.hpp"

namespace pixvet::testing {
namespace {

using ::testing::AllOf;
using ::testing::Each;
using ::testing::HasSubstr;
using ::testing::StartsWith;

class SharedDevice : public Command {
protected:
    ProcessResult run_within(const std::string& stage, Words arguments, int room = 40'000) const {
        save_image(folder / "large.png", Image(ImageInfo{{256, 256}}));
        arguments.insert(arguments.begin(), {"run", "large.png", "-o", "out.png", "--device", "mock"});
        return pixvet(arguments,
                      {"MOCK_ROOM=" + std::to_string(room), "MOCK_FULL_AT=" + stage, "MOCK_OWN_MEMORY=1"});
    }
};

TEST_F(SharedDevice, InExclusiveModeASourceIsBuiltInTheProcessThatHasTheContext) {
    EXPECT_THAT(stages({"MOCK_EXCLUSIVE=lock"}), StartsWith("build codegen allocate "));
    EXPECT_THAT(stages({"MOCK_EXCLUSIVE=lock"}), StartsWith("load allocate "));
}

[[noreturn]] void open_twice_in_exclusive_mode(const std::filesystem::path& lock) {
    for (const auto& [name, value] : mock_environment(program_folder()))
        setenv(name.c_str(), value.c_str(), 1);
    setenv("MOCK_EXCLUSIVE", lock.c_str(), 1);
    const DeviceInfo info = choose_device(list_devices(), "mock device");
    const Device first(info, Cache(""));
    const Device second(info, Cache(""));
    std::filesystem::remove_all(lock.parent_path());
    std::_Exit(&first.context() == &second.context() ? 0 : 1);
}

TEST(SharedDeviceDeathTest, InExclusiveModeTheWorkersOfAProcessShareItsContext) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    const ScratchFolder folder;
    EXPECT_EXIT(open_twice_in_exclusive_mode(folder / "lock"), ::testing::ExitedWithCode(0), "");
}

TEST_F(SharedDevice, TheBuilderTakesTheChosenOneOfTwoThatAreAlike) {
    const auto log_with = [&](const std::string& device) {
        folder.write("log", "");
        const ProcessResult result =
            pixvet({"run", "in.png", "-f", "invert", "-o", "out.png", "--device", device},
                   {"MOCK_TWINS=1", "MOCK_LOG=log", "MOCK_VERSION=" + device});
        EXPECT_EQ(result.status, 0) << result.errors;
        return read_file(folder / "log", 1 << 20);
    };
    EXPECT_THAT(log_with("0"), StartsWith("first first build codegen load "));
    EXPECT_THAT(log_with("1"), StartsWith("second second build codegen load "));
}

/// As a program does that sets CUDA_VISIBLE_DEVICES after it has started OpenCL.
[[noreturn]] void build_after_reordering(const std::filesystem::path& log) {
    for (const auto& [name, value] : mock_environment(program_folder()))
        setenv(name.c_str(), value.c_str(), 1);
    setenv("MOCK_TWINS", "uuid", 1);
    Device device(choose_device(list_devices(), "1"), Cache(""));
    setenv("MOCK_REVERSED", "1", 1);
    setenv("MOCK_LOG", log.c_str(), 1);
    device.kernel({.resolved = "kernel void k() {}"}, "k");
    std::fputs(read_file(log, 1 << 20).c_str(), stderr);
    std::filesystem::remove_all(log.parent_path());
    std::_Exit(0);
}

TEST(SharedDeviceDeathTest, TheBuilderFindsADeviceByItsUuidInAnyOrder) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    const ScratchFolder folder;
    EXPECT_EXIT(build_after_reordering(folder / "log"), ::testing::ExitedWithCode(0),
                "second build codegen load");
}

TEST_F(SharedDevice, WithNoRoomForTheImagesARunTakesTilesWheneverTheDriverSaysSo) {
    for (const char* stage : {"allocate", "upload", "enqueue", "run"}) {
        std::filesystem::remove(folder / "out.png");
        const ProcessResult result = run_within(stage, {"-f", "invert"});
        ASSERT_EQ(result.status, 0) << stage << ": " << result.errors;
        const Image output = load_image(folder / "out.png");
        EXPECT_THAT(output.bytes(), Each(std::byte{77})) << stage;
    }
}

TEST_F(SharedDevice, TilesGetSmallerUntilThereIsRoom) {
    const ProcessResult result = run_within("enqueue", {"-f", "invert", "--format", "json"}, 8192);
    ASSERT_EQ(result.status, 0) << result.errors;
    const auto tiles = nlohmann::json::parse(result.output).at("images").at(0).at("tiles");
    EXPECT_GE(tiles.at("columns").get<int>() * tiles.at("rows").get<int>(), 256 * 256 * 4 / 8192);
}

TEST_F(SharedDevice, WhereTilesCannotHelpTheDriversErrorStands) {
    const auto errors_of = [&](const Words& arguments, int room) {
        const ProcessResult result = run_within("allocate", arguments, room);
        EXPECT_EQ(result.status, 3);
        EXPECT_FALSE(std::filesystem::exists(folder / "out.png"));
        return result.errors;
    };
    EXPECT_THAT(errors_of({"-f", "invert"}, 1), HasSubstr("the device is out of memory"));
    EXPECT_THAT(errors_of({"-f", "invert", "--tile", "200x200"}, 40'000),
                AllOf(HasSubstr("out of memory"), HasSubstr("leave the size of the tiles open")));
    EXPECT_THAT(errors_of({"-f", "equalize"}, 40'000),
                AllOf(HasSubstr("out of memory"), HasSubstr("cannot run in tiles")));
}

TEST_F(SharedDevice, RawFramesTakeTilesToo) {
    const std::string frames(std::size_t{2} * 256 * 256 * 4, '\0');
    for (const std::string stage : {"allocate", "enqueue"}) {
        const ProcessResult result =
            pixvet({"run", "-", "-o", "-", "--raw", "256x256:rgba", "-f", "invert", "--device", "mock"},
                   {"MOCK_ROOM=40000", "MOCK_FULL_AT=" + stage}, frames);
        EXPECT_EQ(result.status, 0) << result.errors;
        EXPECT_TRUE(result.output == std::string(frames.size(), 77)) << stage;
    }
}

}  // namespace
}  // namespace pixvet::testing
