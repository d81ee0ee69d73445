#include "image/chart.hpp"

#include <gtest/gtest.h>

#include <cstdlib>

#include "image/orientation.hpp"
#include "samples.hpp"

namespace pixvet {
namespace {

TEST(Chart, IsTheCommittedPicture) {
    const Image chart = make_chart({640, 400});
    if (std::getenv("PIXVET_UPDATE_IMAGES") != nullptr) save_image("images/chart.png", chart);
    EXPECT_TRUE(load_image("images/chart.png") == chart)
        << "to draw it again, run from the project's root: PIXVET_UPDATE_IMAGES=1 build/bin/test-image";
}

TEST(Chart, ShowsEveryTurnAndMirroring) {
    const Image chart = make_chart({96, 96});
    for (int code = 2; code <= 8; ++code) {
        Image turned(chart.info());
        make_upright(Raster::view_of(chart), static_cast<Orientation>(code), turned.bytes());
        EXPECT_GT(testing::mean_difference(chart, turned), 20);
    }
}

TEST(Chart, ComesInAnySize) {
    for (const Size size : {Size{1, 1}, Size{1, 37}, Size{301, 2}})
        EXPECT_EQ(make_chart(size).info(), (ImageInfo{size, Layout::rgb, Depth::u8}));
}

}  // namespace
}  // namespace pixvet
