#include <gmock/gmock.h>

#include "samples.hpp"
#include "stored_picture.hpp"

namespace pixvet {
namespace {

using namespace testing;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr int gray = 3;
constexpr int gray_runs = 11;

std::string tga_header(int type, Size size, int origin = 0) {
    return bytes_of({0, 0, type, 0, 0, 0, 0, 0, 0, 0, 0, 0, size.width, size.width >> 8, size.height,
                     size.height >> 8, 8, origin});
}

TEST(Tga, KeepsEveryLayoutExactly) {
    for (const Layout layout : {Layout::gray, Layout::gray_alpha, Layout::rgb, Layout::rgba}) {
        const Image image = noise({{131, 3}, layout, Depth::u8});
        EXPECT_EQ(decoded(encoded(image, ".tga")), image);
    }
}

TEST(Tga, StartsFromAnyCorner) {
    const auto from = [](int origin) {
        return code_values(decoded(tga_header(gray, {2, 2}, origin) + "\1\2\3\4"));
    };
    EXPECT_THAT(from(0x00), ElementsAre(3, 4, 1, 2));
    EXPECT_THAT(from(0x10), ElementsAre(4, 3, 2, 1));
    EXPECT_THAT(from(0x20), ElementsAre(1, 2, 3, 4));
    EXPECT_THAT(from(0x30), ElementsAre(2, 1, 4, 3));
}

TEST(Tga, ReadsAPaletteAfterAName) {
    std::string file = bytes_of({4, 1, 1, 0, 0, 2, 0, 24, 0, 0, 0, 0, 2, 0, 1, 0, 8, 0}) +
                       "name\3\2\1\6\5\4" + bytes_of({1, 0});
    EXPECT_THAT(code_values(decoded(file)), ElementsAre(4, 5, 6, 1, 2, 3));
    expect_every_cut_refused(file);
    file[3] = 1;
    EXPECT_THAT(refusal(file), HasSubstr("does not start at index 0"));
}

TEST(Tga, LetsARunCrossRowsButNotTheEnd) {
    EXPECT_THAT(code_values(decoded(tga_header(gray_runs, {2, 2}) + "\x83\7")), ElementsAre(7, 7, 7, 7));
    EXPECT_THAT(refusal(tga_header(gray_runs, {2, 2}) + "\x84\7"), HasSubstr("a run passes the end"));
}

TEST(Tga, RefusesHugeClaimsCheaply) {
    expect_cheap_refusal(tga_header(gray, {16384, 16384}) + "few", "it ends early");
    expect_cheap_refusal(tga_header(gray_runs, {16384, 16384}) + "\xFF\7", "it ends early");
    expect_cheap_refusal(tga_header(gray, {65535, 65535}), "over the limit");
}

TEST(Tga, ListsWhatItsWriterWouldLose) {
    const std::string own = encoded(noise({{3, 2}, Layout::rgba, Depth::u8}), ".tga");
    const std::string signature("TRUEVISION-XFILE.\0", 18);
    EXPECT_THAT(StoredPicture(own + std::string(8, '\0') + signature).unwritable, IsEmpty());
    EXPECT_THAT(
        StoredPicture(bytes_of({1, 1, 1, 0, 0, 1, 0, 24, 0, 0, 0, 0, 1, 0, 1, 0, 8, 0, 'n', 1, 2, 3, 0}))
            .unwritable,
        ElementsAre("its ID field", "its palette"));

    const std::string extension = bytes_of({0xEF, 1}) + std::string(492, '\0') + "\4";
    const StoredPicture extended(own + extension +
                                 bytes_of({static_cast<int>(own.size()), 0, 0, 0, 0, 0, 0, 0}) + signature);
    EXPECT_THAT(extended.unwritable, ElementsAre("what follows its pixels"));
    EXPECT_EQ(extended.header.info.alpha, Alpha::premultiplied);
}

}  // namespace
}  // namespace pixvet
