#include <fmt/core.h>

#include "fixture.hpp"
#include "image/noise.hpp"

namespace pixvet::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

using TiledKernel = TileTest;
PIXVET_FOR_FORMS(TiledKernel, KernelForm::as_written, KernelForm::optimized);

const ImageInfo picture{{301, 123}, Layout::rgba};
const std::vector<Size> some_tiles{{64, 16}, {37, 29}, {301, 5}};

/// Whether a tile that is far from all edges has a region that is too.
bool has_small_regions(const Pipeline& pipeline, bool may_be_wide = false) {
    const Size region = pipeline.tiling()->regions.at(0);
    // A lowered gather on a CPU works in runs of 256 columns.
    return (may_be_wide || region.width < picture.size.width) && region.height < picture.size.height / 2;
}

TEST_P(TiledKernel, SeesTheWholeImagesPositionsAndSizes) {
    const std::string chain = kernel("int width, int height", R"(
        const int4 known = (int4)(p.x + get_image_width(src) + get_global_size(0), p.y + get_image_height(dst),
                                  width + get_image_dim(src).y + get_global_size(1), height + p.x / 256);
        write_imagef(dst, p, convert_float4(known % 256) / 255);)");
    const Image actual = results_of(*tiled(chain, picture, {.tile = Size{50, 20}}), Image(picture)).at(0);
    const auto [width, height] = picture.size;
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            const std::array expected{x + 2 * width, y + height, width + 2 * height, height + x / 256};
            for (int channel = 0; channel < 4; ++channel)
                ASSERT_EQ(static_cast<int>(actual.row(y)[4 * x + channel]), expected[channel] % 256)
                    << x << ", " << y;
        }
    }
}

TEST_P(TiledKernel, ReadsTheSameInEveryAddressMode) {
    const Image input = make_noise(picture, 1);
    const std::string chain = kernel("sampler_t given, float2 scale", R"(
        const float2 u = convert_float2(p) + 0.5f;
        write_imagef(dst, p, (read_imagef(src, given, (u - (float2)(5.3f, 2.6f)) * scale) +
                              read_imagef(src, given, (u + (float2)(3.1f, 4.8f)) * scale)) / 2);)");
    const std::string scale =
        fmt::format(":scale={}|{}", 1.0 / picture.size.width, 1.0 / picture.size.height);
    for (const std::string sampler : {"clamp|linear", "clamp-to-edge|nearest"}) {
        const std::string use = fmt::format("{}:scale=1:given={}", chain, sampler);
        expect_same(use, input, some_tiles);
        EXPECT_TRUE(has_small_regions(*tiled(use, picture, {.tile = Size{32, 8}}),
                                      GetParam() != KernelForm::as_written))
            << sampler;
    }
    for (const std::string sampler : {"repeat|nearest", "mirrored-repeat|linear"})
        expect_same(fmt::format("{}{}:given=normalized|{}", chain, scale, sampler), input, some_tiles);
}

TEST_P(TiledKernel, ReadsTheSameAtNormalizedCoordinates) {
    const std::string chain = kernel("", R"(
        const sampler_t smooth = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR;
        write_imagef(dst, p, read_imagef(src, smooth, (convert_float2(p) * 1.1f - 7) / convert_float2(get_image_dim(src))));)");
    expect_same(chain, make_noise(picture, 2), some_tiles);
    // A texture unit scales them with a precision of its own.
    if (runner().device_info().kind == DeviceInfo::cpu) {
        EXPECT_TRUE(has_small_regions(*tiled(chain, picture, {.tile = Size{32, 8}}),
                                      GetParam() != KernelForm::as_written));
    }
}

using ShiftedKernel = TileTest;
PIXVET_FOR_FORMS(ShiftedKernel, KernelForm::as_written);

TEST_P(ShiftedKernel, HasTheFootprintAsItsHalo) {
    const std::string chain = kernel("int radius", R"(
        float4 sum = 0;
        for (int dx = -radius; dx <= radius; ++dx) sum += read_imagef(src, s, p + (int2)(dx, dx > 0 ? 2 : -1));
        write_imagef(dst, p, sum / (2 * radius + 1));)") +
                              ":group=16x4:radius=";
    const TileSettings tiles{.tile = Size{32, 8}};
    EXPECT_EQ(tiled(chain + "3", picture, tiles)->tiling()->regions.at(0), (Size{32 + 6, 8 + 3}));
    EXPECT_EQ(tiled(chain + "11", picture, tiles)->tiling()->regions.at(0), (Size{32 + 22, 8 + 3}));
    EXPECT_EQ(tiled(chain + "4," + chain + "4", picture, tiles)->tiling()->regions.at(0),
              (Size{64 + 8, 16 + 3}));
    expect_same(chain + "11", make_noise({{19, 7}, Layout::rgba}, 3), {{1, 1}, {2, 3}});
}

TEST_P(ShiftedKernel, KeepsItsGroupsAndTheirIds) {
    const std::string chain = file_with(R"(
        constant sampler_t s = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
        __attribute__((reqd_work_group_size(8, 4, 1)))
        kernel void k(read_only image2d_t src, write_only image2d_t dst) {
            local float4 block[4][8];
            const int2 l = (int2)(get_local_id(0), get_local_id(1));
            const int2 p = (int2)(get_group_id(0) * 8, get_group_id(1) * 4) + l;
            block[l.y][l.x] = read_imagef(src, s, p);
            barrier(CLK_LOCAL_MEM_FENCE);
            const float gain = (get_group_id(0) + get_group_id(1)) / (float)(get_num_groups(0) + get_num_groups(1));
            write_imagef(dst, p, block[3 - l.y][7 - l.x] * gain);
        })");
    expect_same(chain, make_noise({{200, 96}, Layout::rgba}, 4), {{13, 7}, {200, 9}});
}

TEST_P(ShiftedKernel, MayWriteElsewhereAndToOutputsOfTwoSizes) {
    const std::string chain = file_with(R"(
        kernel void k(read_only image2d_t src, write_only image2d_t turned, write_only image2d_t small) {
            const int2 p = (int2)(get_global_id(0), get_global_id(1));
            const int2 size = get_image_dim(src);
            if (any(p >= size)) return;
            if (p.x % 5 != 0) write_imagef(turned, size - 1 - p, read_imagef(src, p));
            if (p.x % 3 == 0 && p.y % 3 == 0) write_imagef(small, p / 3, read_imagef(src, p));
        })") + ":small.size=iw/3xih/3:partial=1[turned][small]";
    expect_same(chain, make_noise(picture, 5), some_tiles);
}

TEST_P(ShiftedKernel, IsGuardedByTheWholeImagesBounds) {
    const std::string chain = kernel(
        "", "write_imagef(dst, p, read_imagef(src, p + (int2)(0, (int)(read_imagef(src, p).x * 4))));");
    Image input = make_noise(picture, 6);
    for (int y = picture.size.height - 4; y < picture.size.height; ++y)
        std::ranges::fill(input.row(y), std::byte{0});
    expect_same(chain, input, some_tiles);
    const auto pipeline = tiled(chain, picture, {.tile = Size{32, 8}});
    EXPECT_TRUE(has_small_regions(*pipeline));

    input.row(121)[std::size_t{4} * 250] = std::byte{255};
    const Image blank(picture);
    Image output = blank;
    EXPECT_THAT(
        [&] {
            pipeline->run(std::array<InputEnd, 1>{ImageView(input)},
                          std::array<OutputEnd, 1>{MutableView(output)});
        },
        ::testing::ThrowsMessage<RefusedError>(AllOf(HasSubstr("at (250, 125) is outside the 301x123 image"),
                                                     HasSubstr("work-item (250, 121)"))));
    EXPECT_TRUE(output == blank);
}

}  // namespace
}  // namespace pixvet::testing
