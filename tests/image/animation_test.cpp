// Composing frames, through WebP. The tests of GIF and PNG have what is their own.

#include <gmock/gmock.h>

#include "image/formats/byte_cursor.hpp"
#include "pictures.hpp"
#include "samples.hpp"

namespace pixvet {
namespace {

using namespace testing;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::string riff_chunk(const std::string& name, const std::string& data) {
    return name + little_endian_bytes(data.size(), 4) + data + std::string(data.size() % 2, '\0');
}

constexpr int webp_clears = 1;
constexpr int webp_replaces = 2;

/// One row of RGBA pixels, shown for a quarter of a second.
std::string webp_frame(int left, const std::vector<std::uint8_t>& pixels, int flags = 0) {
    const int width = static_cast<int>(pixels.size() / 4);
    const Image image = image_of<std::uint8_t>({{width, 1}, Layout::rgba}, pixels);
    std::string fields;
    for (const int value : {left / 2, 0, width - 1, 0, 250}) fields += little_endian_bytes(value, 3);
    return riff_chunk("ANMF", fields + bytes_of({flags}) + encode_file("a.webp", rows_of(image)).substr(12));
}

/// On a canvas of 3x1.
std::string animated_webp(const std::string& frames) {
    return riff_chunk("RIFF", "WEBP" + riff_chunk("VP8X", bytes_of({0x12, 0, 0, 0, 2, 0, 0, 0, 0, 0})) +
                                  riff_chunk("ANIM", std::string(6, '\0')) + frames);
}

std::string opaque_frame() {
    return webp_frame(0, {1, 2, 3, 255, 4, 5, 6, 255, 200, 100, 0, 255});
}

TEST(Animation, BlendsAFrameOverThoseBefore) {
    const std::string file = animated_webp(opaque_frame() + webp_frame(2, {0, 200, 255, 51}));
    EXPECT_THAT(all_values(file), ElementsAre(ElementsAre(1, 2, 3, 4, 5, 6, 200, 100, 0),
                                              ElementsAre(1, 2, 3, 4, 5, 6, 160, 120, 51)));
    EXPECT_EQ(Picture(file, 1).header.seconds, 0.25);
}

TEST(Animation, WeighsTwoTranslucentColoursByWhatShowsOfEach) {
    // 0.2 over 0.4 leaves 0.32 of the lower, and 0.52 in all.
    const std::string file = animated_webp(webp_frame(2, {130, 0, 0, 102}) + webp_frame(2, {0, 130, 0, 51}));
    EXPECT_THAT(Picture(file, 1).values, ElementsAre(0, 0, 0, 0, 0, 0, 0, 0, 80, 50, 0, 133));
}

TEST(Animation, GainsAlphaWhereAFrameLeavesAGap) {
    const std::string file =
        animated_webp(opaque_frame() + webp_frame(2, {9, 9, 9, 51}, webp_replaces | webp_clears) +
                      webp_frame(0, {7, 7, 7, 255}));
    EXPECT_THAT(Picture(file, 1).values, ElementsAre(1, 2, 3, 255, 4, 5, 6, 255, 9, 9, 9, 51));
    EXPECT_THAT(Picture(file, 2).values, ElementsAre(7, 7, 7, 255, 4, 5, 6, 255, 0, 0, 0, 0));
}

TEST(Animation, RefusesADamagedFrameAndThoseOnTopOfIt) {
    std::string damaged = opaque_frame();
    std::fill(damaged.begin() + 37, damaged.end(), '\xFF');  // all after the bitstream's header
    const std::string file = animated_webp(opaque_frame() + damaged + webp_frame(0, {7, 7, 7, 255}));
    EXPECT_EQ(refusal_of(file, 0), "loaded");
    EXPECT_THAT(refusal_of(file, 1), HasSubstr("page 2 of 'sample' as WebP: it is damaged"));
    EXPECT_THAT(refusal_of(file, 2), HasSubstr("damaged"));
}

}  // namespace
}  // namespace pixvet
