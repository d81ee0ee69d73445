#include <gmock/gmock.h>

#include <cmath>

#include "samples.hpp"
#include "stored_picture.hpp"

namespace pixvet {
namespace {

using namespace testing;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

std::string hdr_header(const std::string& size) {
    return "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n" + size + "\n";
}

TEST(Hdr, KeepsValuesAboveWhite) {
    const Image image = image_of<float>({{2, 1}, Layout::rgb, Depth::f32}, {1000, 500, 8, 0.5, 0.25, 0});
    EXPECT_EQ(decoded(encoded(image, ".hdr")), image);
}

TEST(Hdr, ClampsWhatItCannotHold) {
    const Image image = image_of<float>({{2, 1}, Layout::rgb, Depth::f32}, {-0.5, NAN, 1, INFINITY, 0, 0});
    EXPECT_THAT(code_values(decoded(encoded(image, ".hdr"))), ElementsAre(0, 0, 1, 0x1.FEp126, 0, 0));
}

TEST(Hdr, ReadsWideRowsWithoutRuns) {
    const std::string file = hdr_header("-Y 2 +X 8") + std::string(2 * 8 * 4, '\x80');
    EXPECT_EQ(code_values(decoded(file)), std::vector<double>(2 * 8 * 3, 0.5));
    expect_every_cut_refused(file);
}

TEST(Hdr, RefusesDamagedRuns) {
    const std::string start = bytes_of({2, 2, 0, 8});
    const std::string row = start + "\x88\x80\x88\x80\x88\x80\x88\x80";
    const std::string first = hdr_header("-Y 2 +X 8") + row;
    EXPECT_EQ(refusal(first + row), "loaded");
    EXPECT_THAT(refusal(first + std::string(100, 'x')), HasSubstr("damaged start"));
    EXPECT_THAT(refusal(first + start + "\x89\x80"), HasSubstr("does not fit"));
    EXPECT_THAT(refusal(first + start + std::string(100, '\0')), HasSubstr("does not fit"));
}

TEST(Hdr, SaysWhatItCannotRead) {
    EXPECT_THAT(refusal(hdr_header("+X 1 -Y 1") + "RGBE"), HasSubstr("-Y HEIGHT +X WIDTH"));
    EXPECT_THAT(refusal("#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n-Y 1 +X 1\nXYZE"), HasSubstr("only FORMAT="));
}

TEST(Hdr, RefusesHugeClaimsCheaply) {
    expect_cheap_refusal(hdr_header("-Y 12000 +X 12000") + "few", "it ends early");
    expect_cheap_refusal(hdr_header("-Y 4294967297 +X 4294967297") + "RGBE", "over the limit");
}

TEST(Hdr, ListsWhatItsWriterWouldLose) {
    const std::string own = encoded(noise({{9, 2}, Layout::rgb, Depth::f32}), ".hdr");
    const auto with_line = [&](const char* line) { return StoredPicture(std::string(own).insert(11, line)); };
    EXPECT_THAT(StoredPicture(own).unwritable, IsEmpty());
    EXPECT_THAT(StoredPicture(own + own).unwritable, ElementsAre("what follows its pixels"));
    EXPECT_THAT(with_line("EXPOSURE=2.5\n").unwritable, ElementsAre("its exposure"));

    const StoredPicture wide = with_line("PRIMARIES= 0.7 0.3 0.2 0.8 0.1 0.05 0.31 0.33\n");
    EXPECT_THAT(wide.unwritable, ElementsAre("the lines of its header"));
    EXPECT_EQ(wide.header.metadata.colour,
              (ColourSpace{.gamma = 1, .chromaticities = {{0.31, 0.33, 0.7, 0.3, 0.2, 0.8, 0.1, 0.05}}}));
}

}  // namespace
}  // namespace pixvet
