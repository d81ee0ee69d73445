#include "image/convert.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <cstdint>

#include "samples.hpp"

namespace pixvet {
namespace {

using namespace testing;
using ::testing::ElementsAre;

TEST(ConvertImage, WideningLosesNothing) {
    for (const Depth depth : {Depth::u8, Depth::u16}) {
        const Image image = noise({{64, 64}, Layout::gray_alpha, depth});
        for (const Depth wider : {Depth::u16, Depth::f32})
            EXPECT_EQ(convert_image(convert_image(image, Layout::rgba, wider), Layout::gray_alpha, depth),
                      image);
    }
}

TEST(ConvertImage, RoundsToTheNearestCode) {
    const Image image = image_of<std::uint16_t>({{4, 1}, Layout::gray, Depth::u16}, {128, 129, 65406, 65407});
    EXPECT_THAT(code_values(convert_image(image, Layout::gray, Depth::u8)), ElementsAre(0, 1, 254, 255));
}

TEST(ConvertImage, ClampsFloatsOnlyForIntegers) {
    const Image image = image_of<float>({{5, 1}, Layout::gray, Depth::f32}, {-1, 0.25, 2, INFINITY, NAN});
    EXPECT_THAT(code_values(convert_image(image, Layout::gray, Depth::u16)),
                ElementsAre(0, 16384, 65535, 65535, 0));
    EXPECT_THAT(code_values(convert_image(image, Layout::gray_alpha, Depth::f32)),
                ElementsAre(-1, 1, 0.25, 1, 2, 1, INFINITY, 1, ::testing::IsNan(), 1));
}

TEST(ConvertImage, BlendsAlphaOntoWhite) {
    const auto flat = [](Alpha kind, std::uint8_t gray) {
        const Image image =
            image_of<std::uint8_t>({{2, 1}, Layout::gray_alpha, Depth::u8, kind}, {0, 0, gray, 51});
        return code_values(convert_image(image, Layout::gray, Depth::u8));
    };
    EXPECT_THAT(flat(Alpha::straight, 100), ElementsAre(255, 224));
    EXPECT_THAT(flat(Alpha::premultiplied, 20), ElementsAre(255, 224));
}

TEST(ConvertImage, WeighsColoursAndDropsData) {
    const Image image = image_of<std::uint8_t>({{3, 1}, Layout::rgba, Depth::u8, Alpha::data},
                                               {255, 0, 0, 0, 0, 255, 0, 9, 0, 0, 255, 255});
    EXPECT_THAT(code_values(convert_image(image, Layout::gray, Depth::u8)), ElementsAre(76, 150, 29));
}

}  // namespace
}  // namespace pixvet
