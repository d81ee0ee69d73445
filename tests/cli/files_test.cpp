#include "support/files.hpp"
#include "image/codec.hpp"
#include "image/names.hpp"
#include "image/noise.hpp"
#include "testing/program.hpp"
#include "testing/sample.hpp"

namespace pixvet {
namespace {

using namespace testing;
using ::testing::AllOf;
using ::testing::HasSubstr;

using RunFiles = ProgramTest;

TEST_F(RunFiles, NullCopiesPixelsAndResolutionUnchanged) {
    const Metadata metadata{.resolution = Resolution{300, 300}};
    for (const auto [layout, depth] : sample_of(all_pixel_types(), 4)) {
        const Image image = make_noise({{31, 17}, layout, depth}, 1);
        save_file(folder / "a.TIFF", rows_of(image), metadata);
        output_of({"run", "a.TIFF", "-f", "null", "-o", "b.tif"});
        const LoadedImage copy = load_file(folder / "b.tif");
        EXPECT_EQ(copy.image, image);
        EXPECT_EQ(copy.metadata.resolution, metadata.resolution);
    }
}

TEST_F(RunFiles, ReadsAndWritesPipes) {
    const std::string program = program_folder() / "pixvet";
    const ProcessResult result = run_process(
        {"/bin/sh", "-c",
         R"(cd "$1" && cat in.png | "$0" run - -f invert -o - --output-format tif | "$0" run - -f invert -o - | cat >b)",
         program, folder.path()},
        "", std::chrono::minutes(5));
    EXPECT_EQ(result.errors, "");
    EXPECT_EQ(load_image(folder / "b"), load_image(folder / "in.png"));
}

TEST_F(RunFiles, RefusesAFileOverTheLimitAndBadOptions) {
    const auto with = [&](const char* flag, const char* value) {
        return complaint({"run", "in.png", "-f", "null", "-o", "out.jpg", flag, value});
    };
    EXPECT_THAT(with("--max-pixels", "6k"), AllOf(HasSubstr("'in.png'"), HasSubstr("limit of 6000 pixels")));
    EXPECT_THAT(with("--quality", "101"), HasSubstr("from 1 to 100"));
    EXPECT_THAT(with("--compression", "lwz"), HasSubstr("lzw"));
    EXPECT_THAT(with("--tile", "0x4"), HasSubstr("'0x4' is no size"));
    EXPECT_THAT(complaint({"compare", "in.png", "in.png", "--max-pixels", "6k"}), HasSubstr("limit of 6000"));
}

using RunTiles = ProgramTest;

TEST_F(RunTiles, GiveTheWholeImagesFileAndAreExplained) {
    for (const Words& flags : {Words{}, Words{"--no-optimize"}, Words{"--verify"}}) {
        Words command{"run", "in.png", "-f", "gaussian=1,sobel,hflip"};
        command.insert(command.end(), flags.begin(), flags.end());
        Words tiled = command;
        command.insert(command.end(), {"-o", "whole.png"});
        tiled.insert(tiled.end(), {"-o", "tiled.png", "--tile", "40x16", "--explain"});
        output_of(command);
        const std::string account = output_of(tiled);
        EXPECT_THAT(account, HasSubstr("in 3x5 tiles of 40x16"));
        EXPECT_EQ(
            account.find("sobel ->") != std::string::npos && account.find("agrees") != std::string::npos,
            flags == Words{"--verify"});
        EXPECT_EQ(load_image(folder / "tiled.png"), load_image(folder / "whole.png"));
    }
}

TEST_F(RunTiles, AreChosenForAnImageWiderThanAnyDeviceTakes) {
    const Image wide = make_noise({{300000, 3}, Layout::gray, Depth::u8}, 1);
    save_image(folder / "wide.png", wide);
    const Json image = json_of({"run", "wide.png", "-f", "invert,invert", "-o", "out.png", "--no-optimize"})
                           .at("images")
                           .at(0);
    EXPECT_GT(image.at("tiles").at("columns"), 1);
    EXPECT_TRUE(load_image(folder / "out.png") == wide);
}

TEST_F(RunTiles, SayWhyAChainHasNone) {
    const ProcessResult result =
        pixvet({"run", "in.png", "-f", "gray,equalize", "-o", "out.png", "--tile", "32x32"});
    EXPECT_THAT(result.errors, HasSubstr("equalize: cannot be tiled, since"));
    EXPECT_FALSE(std::filesystem::exists(folder / "out.png"));
}

TEST_F(RunTiles, LeaveNoOutputIfAStreamedFileTurnsOutDamaged) {
    std::string file = encode_file("a.png", rows_of(Image({{8200, 8200}, Layout::gray, Depth::u8})));
    file[file.size() - 40] ^= 1;
    folder.write("large.png", file);
    EXPECT_THAT(complaint({"run", "large.png", "-f", "invert", "-o", "out.tif"}), HasSubstr("'large.png'"));
}

}  // namespace
}  // namespace pixvet
