#include <gmock/gmock.h>

#include <cstdint>

#include "image/convert.hpp"
#include "samples.hpp"
#include "stored_picture.hpp"

namespace pixvet {
namespace {

using namespace testing;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

std::string words(std::initializer_list<std::int64_t> values) {
    std::string bytes;
    for (const std::int64_t value : values)
        for (int i = 0; i < 4; ++i) bytes += static_cast<char>(value >> (8 * i));
    return bytes;
}

std::string bmp_header(Size size, int bits, int compression = 0, int length = 40) {
    return words({length, size.width, size.height, 1 | bits << 16, compression, 0, 0, 0, 0, 0});
}

std::string bmp(const std::string& before_pixels, const std::string& pixels) {
    return "BM" + words({0, 0, 14 + std::ssize(before_pixels)}) + before_pixels + pixels;
}

TEST(Bmp, KeepsColourAndAlphaExactly) {
    for (const Layout layout : {Layout::gray, Layout::gray_alpha, Layout::rgb, Layout::rgba}) {
        const Image image = noise({{13, 7}, layout, Depth::u8});
        EXPECT_EQ(decoded(encoded(image, ".bmp")),
                  convert_image(image, has_alpha(layout) ? Layout::rgba : Layout::rgb, Depth::u8));
    }
}

TEST(Bmp, ReadsRowsInEitherOrderAfterAGapAndWithoutTheLastPadding) {
    const std::string pixels = bytes_of({3, 2, 1, 0, 6, 5, 4});
    EXPECT_THAT(code_values(decoded(bmp(bmp_header({1, 2}, 24), pixels))), ElementsAre(4, 5, 6, 1, 2, 3));
    EXPECT_THAT(code_values(decoded(bmp(bmp_header({1, -2}, 24) + "gap", pixels))),
                ElementsAre(1, 2, 3, 4, 5, 6));
}

TEST(Bmp, ReadsShortAndOldPalettes) {
    const std::string file = bmp(bmp_header({3, 1}, 8) + words({0x010203, 0x040506}), bytes_of({1, 0, 200}));
    EXPECT_THAT(code_values(decoded(file)), ElementsAre(4, 5, 6, 1, 2, 3, 0, 0, 0));
    expect_every_cut_refused(file);
    const std::string os2 = words({12, 2 | 1 << 16, 1 | 1 << 16}) + "\3\2\1\6\5\4";
    EXPECT_THAT(code_values(decoded(bmp(os2, "\x80"))), ElementsAre(4, 5, 6, 1, 2, 3));
}

TEST(Bmp, ReadsBitFields) {
    EXPECT_THAT(
        code_values(decoded(bmp(bmp_header({1, 1}, 16, 3) + words({0xF800, 0x7E0, 0x1F}), "\xE0\x07"))),
        ElementsAre(0, 255, 0));
    const std::string masks = words({0xFF, 0xFF00, 0xFF0000, 0xFF000000});
    EXPECT_THAT(code_values(decoded(bmp(bmp_header({1, 1}, 32, 3, 56) + masks, "\1\2\3\4"))),
                ElementsAre(1, 2, 3, 4));
}

TEST(Bmp, SaysWhatItCannotRead) {
    EXPECT_THAT(refusal(bmp(bmp_header({1, 1}, 8, 4), "\1\1")), HasSubstr("compression 4 is not supported"));
    EXPECT_THAT(refusal(bmp(bmp_header({1, 1}, 2), "\1")), HasSubstr("2 bits a pixel"));
    EXPECT_THAT(refusal(bmp(bmp_header({1, 1}, 8), "\1")), HasSubstr("no palette"));
    EXPECT_THAT(refusal(bmp(bmp_header({-1, 1}, 24), "\1\1\1")), HasSubstr("its size is -1x1"));
}

TEST(Bmp, RefusesHugeClaimsCheaply) {
    expect_cheap_refusal(bmp(bmp_header({16384, 16384}, 32), "few"), "it ends early");
    expect_cheap_refusal(bmp(bmp_header({1, INT32_MIN}, 32), "few"), "over the limit");
}

TEST(Bmp, ReadsRunsOfBytesAndOfNibbles) {
    const std::string palette = words({0x010101, 0x020202, 0x030303});
    const auto reds = [](const std::string& file) {
        std::vector<double> values = code_values(decoded(file));
        std::erase_if(values, [i = 0](double) mutable { return i++ % 3 != 0; });
        return values;
    };
    const std::string bytes = bmp(bmp_header({4, 2}, 8, 1) + palette,
                                  bytes_of({1, 2, 0, 3, 1, 0, 1, 0, 0, 0, 0, 2, 2, 0, 2, 2, 0, 1}));
    EXPECT_THAT(reds(bytes), ElementsAre(1, 1, 3, 3, 3, 2, 1, 2));
    expect_every_cut_refused(bytes);
    EXPECT_THAT(reds(bmp(bmp_header({3, 1}, 4, 2) + palette, bytes_of({3, 0x21, 0, 1}))),
                ElementsAre(3, 2, 3));
    EXPECT_THAT(refusal(bmp(bmp_header({3, 1}, 8, 1) + palette, bytes_of({9, 1, 0, 1}))),
                HasSubstr("a run leaves the image"));
}

TEST(Bmp, ListsWhatItsWriterWouldLose) {
    const std::string own = encoded(noise({{3, 2}, Layout::rgb, Depth::u8}), ".bmp");
    EXPECT_THAT(StoredPicture(own).unwritable, IsEmpty());
    EXPECT_THAT(StoredPicture(own + bytes_of({0, 0})).unwritable, IsEmpty());
    EXPECT_THAT(StoredPicture(own + own).unwritable, ElementsAre("what follows its pixels"));
    EXPECT_THAT(StoredPicture(bmp(bmp_header({1, 1}, 8) + words({1}), bytes_of({0}))).unwritable,
                ElementsAre("its palette"));

    std::string profile(128, 'p');
    profile.replace(16, 4, "RGB ").replace(36, 4, "acsp");
    const std::string header = bmp_header({1, 1}, 24, 0, 124) + std::string(16, '\0') + "DEBM" +
                               std::string(52, '\0') + words({128, 128, 0});
    const StoredPicture tagged(bmp(header, "BGR." + profile));
    EXPECT_EQ(tagged.header.metadata.colour.icc_profile, profile);
    EXPECT_THAT(tagged.unwritable, ElementsAre("its colour profile"));
}

}  // namespace
}  // namespace pixvet
