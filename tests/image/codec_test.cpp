#include "image/codec.hpp"

#include <gmock/gmock.h>

#include <pixvet/error.hpp>
#include <random>

#include "image/chart.hpp"
#include "image/convert.hpp"
#include "image/sink.hpp"
#include "samples.hpp"
#include "testing/places.hpp"

namespace pixvet {
namespace {

using namespace testing;
using ::testing::AnyOf;
using ::testing::HasSubstr;
using ::testing::StartsWith;
using ::testing::ThrowsMessage;

class EveryFormat : public ::testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(, EveryFormat,
                         ::testing::Values(".png", ".jpg", ".bmp", ".tga", ".hdr", ".pfm", ".tif", ".webp",
                                           ".pnm", ".pam"),
                         [](const auto& test) { return test.param + 1; });

TEST_P(EveryFormat, KeepsThePictureFromAnyLayoutAndDepth) {
    for (const Size size : {Size{1, 1}, Size{1, 9}, Size{67, 41}}) {
        for (const Layout layout : {Layout::gray, Layout::gray_alpha, Layout::rgb, Layout::rgba}) {
            for (const Depth depth : {Depth::u8, Depth::u16, Depth::f32}) {
                const Image image = convert_image(make_chart(size), layout, depth);
                const Image loaded = convert_image(decoded(encoded(image, GetParam())), layout, depth);
                EXPECT_LT(mean_difference(loaded, image) / white(depth), 0.015);
            }
        }
    }
}

TEST_P(EveryFormat, RefusesEveryTruncation) {
    expect_every_cut_refused(encoded(make_chart({4, 3}), GetParam()));
    expect_every_cut_refused(encoded(make_chart({24, 17}), GetParam()));
}

TEST_P(EveryFormat, IgnoresTrailingBytes) {
    const std::string file = encoded(make_chart({24, 17}), GetParam());
    EXPECT_EQ(decoded(file + "and some more"), decoded(file));
}

TEST_P(EveryFormat, LoadsOrRefusesRandomlyDamagedFiles) {
    const std::string file = encoded(make_chart({12, 9}), GetParam());
    std::mt19937 random(1);
    for (int i = 0; i < 1000; ++i) {
        std::string damaged = file;
        for (int j = 0; j <= i % 3; ++j) damaged[random() % file.size()] = static_cast<char>(random());
        ASSERT_THAT(refusal(damaged), AnyOf("loaded", StartsWith("cannot read '")));
    }
}

TEST(SaveImage, ReadsTheExtensionInAnyCase) {
    const Image image = make_chart({8, 5});
    EXPECT_THAT(encoded(image, ".PNG"), StartsWith("\x89PNG"));
    EXPECT_THAT(encoded(image, ".png.JpEg"), StartsWith("\xFF\xD8"));
}

TEST(SaveImage, LeavesNoFileWhenTheFormatCannotHoldTheSize) {
    const ScratchFolder folder;
    const Image wide({{70000, 1}, Layout::gray, Depth::u8});
    for (const char* name : {"a.jpg", "a.tga"})
        EXPECT_THAT([&] { save_image(folder / name, wide); },
                    ThrowsMessage<InputError>(HasSubstr("70000x1")));
    EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST(LoadImage, GoesByContentAndNotByName) {
    const ScratchFolder folder;
    const Image image = make_chart({8, 5});
    EXPECT_EQ(load_image(folder.write("a.jpg", encoded(image, ".png"))), image);
}

TEST(LoadImage, SaysWhyAFileIsNoImage) {
    EXPECT_THAT(refusal(""), HasSubstr("it is empty"));
    EXPECT_THAT(refusal("BMW makes cars, not bitmaps"), HasSubstr("not a PNG, JPEG, TIFF, WebP, GIF, "));
    EXPECT_THAT([] { load_image("missing.png"); }, ThrowsMessage<InputError>(HasSubstr("'missing.png'")));
}

TEST(AnUnusableOutput, FailsEarlyAndCreatesNothing) {
    const ScratchFolder folder;
    codec_to_write(folder / "a.png");
    require_sink(folder / "a.png");
    EXPECT_THAT([&] { codec_to_write(folder / "a.gif"); },
                ThrowsMessage<InputError>(HasSubstr("end in .png")));
    EXPECT_THROW(codec_to_write(folder / "png"), InputError);
    EXPECT_THROW(require_sink(folder / "missing/a.png"), InputError);
    EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST(LossOnSaving, NamesLostDepthAndAlpha) {
    const auto loss = [](const char* path, Layout layout, Depth depth) {
        const std::vector<std::string> notes = Encoding(path, {{1, 1}, layout, depth}).notes();
        return notes.empty() ? "none" : notes[0];
    };
    EXPECT_EQ(loss("a.png", Layout::rgba, Depth::u16), "none");
    EXPECT_EQ(loss("a.bmp", Layout::gray_alpha, Depth::u8), "none");
    EXPECT_EQ(loss("a.jpg", Layout::gray, Depth::u8), "none");
    EXPECT_EQ(loss("a.png", Layout::rgb, Depth::f32), "PNG clamps to 0..1 and keeps only 16 bits");
    EXPECT_EQ(loss("a.jpg", Layout::rgba, Depth::u16), "JPEG blends alpha onto white and keeps only 8 bits");
    EXPECT_EQ(loss("a.hdr", Layout::rgb, Depth::u16), "Radiance HDR keeps only 8 significant bits");
}

}  // namespace
}  // namespace pixvet
