#include <gmock/gmock.h>
#include <png.h>
#include <zlib.h>

#include <cmath>
#include <fstream>
#include <nlohmann/json.hpp>
#include <pixvet/error.hpp>

#include "image/convert.hpp"
#include "pictures.hpp"
#include "samples.hpp"
#include "testing/places.hpp"

namespace pixvet {
namespace {

using namespace testing;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::string big_endian(std::uint32_t value) {
    return {static_cast<char>(value >> 24), static_cast<char>(value >> 16), static_cast<char>(value >> 8),
            static_cast<char>(value)};
}

std::string chunk(const std::string& name, const std::string& data) {
    const std::string body = name + data;
    return big_endian(data.size()) + body +
           big_endian(crc32(0, reinterpret_cast<const Bytef*>(body.data()), body.size()));
}

struct Png {
    Size size{1, 1};
    int bits = 8;
    int colour_type = PNG_COLOR_TYPE_GRAY;
    int interlace = PNG_INTERLACE_NONE;
    std::string chunks;
    std::string rows = bytes_of({0, 7});  ///< each after its filter byte

    std::string file() const {
        uLongf length = compressBound(rows.size());
        std::string packed(length, '\0');
        compress(reinterpret_cast<Bytef*>(packed.data()), &length,
                 reinterpret_cast<const Bytef*>(rows.data()), rows.size());
        const std::string header =
            big_endian(size.width) + big_endian(size.height) + bytes_of({bits, colour_type, 0, 0, interlace});
        return "\x89PNG\r\n\x1A\n" + chunk("IHDR", header) + chunks +
               chunk("IDAT", packed.substr(0, length)) + chunk("IEND", "");
    }
};

TEST(Png, KeepsEveryIntegerLayoutExactly) {
    for (const Layout layout : {Layout::gray, Layout::gray_alpha, Layout::rgb, Layout::rgba}) {
        for (const Depth depth : {Depth::u8, Depth::u16}) {
            const Image image = noise({{13, 7}, layout, depth});
            EXPECT_EQ(decoded(encoded(image, ".png")), image);
        }
    }
}

TEST(Png, SavesFloatsAsSixteenBits) {
    const Image image = image_of<float>({{4, 1}, Layout::gray, Depth::f32}, {-1, 0.25, 2, NAN});
    EXPECT_THAT(code_values(decoded(encoded(image, ".png"))), ElementsAre(0, 16384, 65535, 0));
}

TEST(Png, ReadsSixteenBitsHighByteFirstWithNoGamma) {
    const Png png{.bits = 16, .chunks = chunk("gAMA", big_endian(25000)), .rows = bytes_of({0, 0x12, 0x34})};
    EXPECT_THAT(code_values(decoded(png.file())), ElementsAre(0x1234));
}

TEST(Png, ExpandsPalettesAndTransparentColours) {
    Png png{.size = {2, 1},
            .bits = 1,
            .colour_type = PNG_COLOR_TYPE_PALETTE,
            .chunks = chunk("PLTE", "\1\2\3\4\5\6"),
            .rows = bytes_of({0, 0x80})};
    EXPECT_THAT(code_values(decoded(png.file())), ElementsAre(4, 5, 6, 1, 2, 3));
    png.chunks += chunk("tRNS", "\7");
    EXPECT_THAT(code_values(decoded(png.file())), ElementsAre(4, 5, 6, 255, 1, 2, 3, 7));
    png.colour_type = PNG_COLOR_TYPE_GRAY;
    png.chunks = chunk("tRNS", bytes_of({0, 1}));
    EXPECT_THAT(code_values(decoded(png.file())), ElementsAre(255, 0, 0, 255));
}

TEST(Png, WeavesInterlacedPasses) {
    const Png png{.size = {3, 3},
                  .interlace = PNG_INTERLACE_ADAM7,
                  .rows = bytes_of({0, 1, 0, 3, 0, 7, 9, 0, 2, 0, 8, 0, 4, 5, 6})};
    EXPECT_THAT(code_values(decoded(png.file())), ElementsAre(1, 2, 3, 4, 5, 6, 7, 8, 9));
    expect_every_cut_refused(png.file());
}

TEST(Png, IgnoresDamageOnlyWhereNoPixelDependsOnIt) {
    const auto with_bad_sum = [](std::string bytes) {
        bytes.back() ^= 1;
        return Png{.chunks = bytes}.file();
    };
    EXPECT_THAT(code_values(decoded(Png{.chunks = chunk("iCCP", "not a profile")}.file())), ElementsAre(7));
    EXPECT_THAT(code_values(decoded(with_bad_sum(chunk("tEXt", "words")))), ElementsAre(7));
    EXPECT_THAT(refusal(with_bad_sum(chunk("tRNS", bytes_of({0, 7})))), HasSubstr("tRNS: CRC error"));
}

TEST(Png, RefusesAnyFlippedBitInThePixels) {
    const std::string file = encoded(noise({{5, 4}, Layout::rgb, Depth::u8}), ".png");
    for (std::size_t i = 0; i < file.find("IEND") - 4; ++i) {
        std::string damaged = file;
        damaged[i] ^= 4;
        EXPECT_NE(refusal(damaged), "loaded") << "byte " << i;
    }
}

TEST(Png, RefusesHugeClaimsCheaply) {
    for (const int interlace : {PNG_INTERLACE_NONE, PNG_INTERLACE_ADAM7}) {
        Png png{.size = {16384, 16384},
                .bits = 16,
                .colour_type = PNG_COLOR_TYPE_RGBA,
                .interlace = interlace,
                .rows = std::string(1 << 20, '\0')};
        expect_cheap_refusal(png.file(), "Not enough image data");
        png.size = {16385, 16384};
        expect_cheap_refusal(png.file(), "16385x16384 is over the limit");
        png.size = {1 << 28, 1};
        expect_cheap_refusal(png.file(), "over the limit");
    }
}

TEST(Png, LoadsALargePictureFromASmallFile) {
    constexpr int side = 4800;
    Png png{.size = {side, side},
            .bits = 1,
            .colour_type = PNG_COLOR_TYPE_PALETTE,
            .chunks = chunk("PLTE", "\1\2\3\4\5\6"),
            .rows = std::string((1 + side / 8) * side, '\0')};
    png.rows.back() = 1;
    const Image image = decoded(png.file());
    EXPECT_EQ(image.bytes().front(), std::byte{1});
    EXPECT_EQ(image.bytes().back(), std::byte{6});
}

TEST(Png, WritesItsColourSpaceBackByteForByte) {
    std::string primaries;
    for (const int value : {31271, 32902, 68000, 32000, 26500, 69000, 15000, 5999})
        primaries += big_endian(value);
    const std::string chunks = chunk("cICP", bytes_of({9, 16, 0, 1})) + chunk("sRGB", "\2") +
                               chunk("gAMA", big_endian(45455)) + chunk("cHRM", primaries);
    const std::string file = Png{.chunks = chunks}.file();
    const ColourSpace colour = Picture(file, 0).header.metadata.colour;
    EXPECT_EQ(colour.gamma, 0.45455);
    EXPECT_EQ(colour.chromaticities.value()[2], 0.68);
    EXPECT_EQ(rewritten(file, "a.png").substr(33, chunks.size()), chunks);

    const std::string with_profile = rewritten(file, "a.png", [](Metadata& metadata) {
        metadata.colour.icc_profile = profile_for({.gamma = 1}, Layout::gray);
    });
    EXPECT_THAT(with_profile, ::testing::AllOf(HasSubstr("iCCP"), ::testing::Not(HasSubstr("sRGB"))));
}

TEST(Png, KeepsAncillaryChunksOnTheirSideOfThePixels) {
    const std::string before = chunk("tEXt", bytes_of({'a', 0, 'b'})) + chunk("bKGD", bytes_of({0, 200})) +
                               chunk("tIME", "\7\xE4\1\2\3\4\5") + chunk("prVt", "mine");
    std::string file = Png{.chunks = before + chunk("sBIT", "\x08")}.file();
    file.insert(file.size() - 12, chunk("laTe", "after"));
    EXPECT_THAT(Picture(file, 0).unwritable, ElementsAre());
    const std::string copy = rewritten(file, "a.png");
    EXPECT_EQ(copy.substr(33, before.size()), before);
    EXPECT_THAT(copy, ::testing::EndsWith(chunk("laTe", "after") + chunk("IEND", "")));
    EXPECT_THAT(with_new_pixels(file, "a.png", {{1, 1}, Layout::rgb, Depth::u16}),
                HasSubstr(chunk("bKGD", std::string(6, '\xC8'))));
}

TEST(Png, FindsExifDataInText) {
    const std::string text =
        std::string("Raw profile type exif") + '\0' + "\nexif\n      10\n457869660000\n49492a00\n";
    EXPECT_EQ(Picture(Png{.chunks = chunk("tEXt", text)}.file(), 0).annotations.exif,
              bytes_of({'I', 'I', 42, 0}));
}

TEST(Png, NamesWhatItCannotWriteBack) {
    const auto lost = [](const Png& png, const char* more = "") {
        return Picture(png.file() + more, 0).unwritable;
    };
    EXPECT_THAT(lost({.bits = 4}), ElementsAre("its 4-bit samples"));
    EXPECT_THAT(lost({.colour_type = PNG_COLOR_TYPE_PALETTE, .chunks = chunk("PLTE", std::string(24, 'a'))}),
                ElementsAre("its palette"));
    EXPECT_THAT(lost({.chunks = chunk("sBIT", "\5")}), ElementsAre("its number of significant bits"));
    EXPECT_THAT(lost({.chunks = chunk("prVT", "")}), ElementsAre("its prVT chunk"));
    EXPECT_THAT(lost({.chunks = chunk("caBX", "")}), ElementsAre("its content credentials"));
    EXPECT_THAT(lost({}, "more"), ElementsAre("what follows its end"));
}

/// For a row of pixels, which is shown for 3 hundredths of a second.
std::string frame_control(int number, int left, int width, int disposal = 0, int blending = 0) {
    return chunk("fcTL", big_endian(number) + big_endian(width) + big_endian(1) + big_endian(left) +
                             big_endian(0) + bytes_of({0, 3, 0, 0, disposal, blending}));
}

std::string frame_data(int number, const std::string& row) {
    const std::string file = Png{.rows = '\0' + row}.file();
    return chunk("fdAT", big_endian(number) + file.substr(41, file.size() - 41 - 16));
}

std::string apng_of(Png png, int frames, const std::string& later) {
    png.chunks = chunk("acTL", big_endian(frames) + big_endian(0)) + png.chunks;
    std::string file = png.file();
    return file.insert(file.size() - 12, later);
}

TEST(Apng, ComposesFramesOfSixteenBits) {
    const Png png{.size = {2, 1},
                  .bits = 16,
                  .colour_type = PNG_COLOR_TYPE_GRAY_ALPHA,
                  .chunks = frame_control(0, 0, 2),
                  .rows = bytes_of({0, 0, 1, 255, 255, 0, 100, 255, 255})};
    const std::string file =
        apng_of(png, 3,
                frame_control(1, 1, 1, 2, 1) + frame_data(2, bytes_of({0, 200, 0x33, 0x33})) +
                    frame_control(3, 0, 1) + frame_data(4, bytes_of({0, 9, 0, 8})));
    EXPECT_THAT(all_values(file),
                ElementsAre(ElementsAre(1, 65535, 100, 65535), ElementsAre(1, 65535, 120, 65535),
                            ElementsAre(9, 8, 100, 65535)));
    for (const int page : {0, 2}) EXPECT_EQ(Picture(file, page).header.seconds, 0.03);
}

TEST(Apng, GivesADefaultImageThatIsNoFrameAndWhatIsJoinedToIt) {
    const Png png{.size = {2, 1}, .rows = bytes_of({0, 7, 8})};
    const std::string file = apng_of(png, 1, frame_control(0, 1, 1) + frame_data(1, "\5"));
    EXPECT_THAT(all_values(file + Png{}.file()),
                ElementsAre(ElementsAre(7, 8), ElementsAre(0, 0, 5, 255), ElementsAre(7)));
    EXPECT_EQ(Picture(file, 0).header.seconds, std::nullopt);
    expect_every_cut_refused(file);
}

TEST(Apng, RefusesADamagedFrameWhenItIsAskedFor) {
    const auto second = [](int frames, const std::string& later) {
        const std::string file = apng_of({.chunks = frame_control(0, 0, 1)}, frames, later);
        EXPECT_EQ(refusal_of(file, 0), "loaded");
        return refusal_of(file, 1);
    };
    std::string flipped = frame_data(2, "\5");
    flipped.back() ^= 1;
    EXPECT_THAT(second(2, ""), HasSubstr("a frame is missing"));
    EXPECT_THAT(second(2, frame_control(1, 0, 1)), HasSubstr("a frame has no pixels"));
    EXPECT_THAT(second(2, frame_control(1, 0, 1) + flipped), HasSubstr("fdAT: CRC error"));
    EXPECT_THAT(second(2, frame_control(1, 0, 1) + frame_data(3, "\5")), HasSubstr("out of order"));
    EXPECT_THAT(second(2, frame_control(1, 1, 1) + frame_data(2, "\5")), HasSubstr("outside the picture"));
}

TEST(PngSuite, GivesTheRightValuesAndRefusesTheInvalidFiles) {
    const auto folder = outside_images("pngsuite");
    if (!folder) GTEST_SKIP() << "there is no ../shared/images/pngsuite";
    int files = 0;
    for (std::filesystem::path path : std::filesystem::directory_iterator(*folder)) {
        if (path.extension() != ".png") continue;
        ++files;
        SCOPED_TRACE(path.string());
        if (path.filename().string().starts_with('x')) {
            EXPECT_THROW(load_image(path), InputError);
            continue;
        }
        const Image image = load_image(path);
        const std::vector<double> right =
            nlohmann::json::parse(std::ifstream(path.replace_extension(".json")));
        EXPECT_EQ(code_values(convert_image(image, Layout::rgba, image.info().depth)), right);
    }
    EXPECT_GT(files, 100);
}

}  // namespace
}  // namespace pixvet
