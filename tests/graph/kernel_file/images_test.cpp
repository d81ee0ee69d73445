#include <fmt/core.h>

#include "fixture.hpp"
#include "image/names.hpp"
#include "image/noise.hpp"
#include "testing/sample.hpp"

namespace pixvet {
namespace {

using namespace testing;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

using Images = KernelFileTest;

TEST_F(Images, KeepTheirLayoutAndDepthAndShowGrayAsColour) {
    // Green is 0 in a gray image as it is stored.
    write_kernel("",
                 "const float4 v = read_imagef(src, s, p); write_imagef(dst, p, (float4)(1 - v.yyy, v.w));");
    std::vector<PixelType> types = all_pixel_types();
    std::erase_if(types, [](PixelType type) { return type.depth == Depth::f32; });
    for (const auto [layout, depth] : sample_of(types, 3)) {
        set_input(layout, depth);
        const int alpha = has_alpha(layout) ? channel_count(layout) - 1 : -1;
        EXPECT_TRUE(has_pixels(result_of("kernel=k.cl"), input.info(), [&](int x, int y, int c) {
            const ImageInfo& info = input.info();
            return c == alpha ? in(x, y, c) : white(info.depth) - in(x, y, has_colour(info.layout) ? 1 : 0);
        }));
    }
    set_input(Layout::gray);
    EXPECT_THAT(first_pixel("kernel=k.cl:widen=0"), ElementsAre(255));
}

TEST_F(Images, CanBeGivenAnotherFormatAndSize) {
    set_input(Layout::gray);
    write_kernel("", "write_imagef(dst, p, read_imagef(src, s, p.yx * 2) * (float4)(1, 1, 0, 1));");
    EXPECT_TRUE(has_pixels(result_of("kernel=k.cl:format=rgb16:size=ih/2xiw/2"),
                           {{12, 19}, Layout::rgb, Depth::u16},
                           [&](int x, int y, int c) { return c == 2 ? 0 : 257 * in(2 * y, 2 * x, 0); }));
    EXPECT_THAT(mistake_in("kernel=k.cl:size=iw*100000000x1"), HasSubstr("the limit is"));
}

TEST_F(Images, AreOpaqueToTheNextFilterWhateverWasWrittenToAMissingAlpha) {
    set_input(Layout::rgb);
    write_kernel("", "const float4 v = read_imagef(src, s, p); write_imagef(dst, p, 1 - v * v.w);");
    EXPECT_EQ(result_of("kernel=k.cl,kernel=k.cl"), input);
}

TEST_F(Images, AreCodeValuesToAKernelThatReadsAndWritesIntegers) {
    for (const std::string kind : {"ui", "i"}) {
        write_kernel("", fmt::format("write_image{0}(dst, p, read_image{0}(src, s, p) + 100);", kind));
        for (const PixelType type : sample_of<PixelType>(
                 {{Layout::rgb, Depth::u8}, {Layout::gray, Depth::u8}, {Layout::rgba, Depth::u16}}, 3)) {
            set_input(type.layout, type.depth);
            EXPECT_TRUE(has_pixels(result_of("kernel=k.cl"), input.info(), [&](int x, int y, int c) {
                return std::min(in(x, y, c) + 100, white(type.depth));
            }));
        }
    }
}

TEST_F(Images, OfFloatsNeedAWhiteForAKernelOfIntegers) {
    write_kernel("", "write_imageui(dst, p, 255 - read_imageui(src, s, p));");
    const std::string chain = "kernel=k.cl:format=rgba32f";
    EXPECT_THAT(mistake_in(chain), HasSubstr(":white=255"));
    EXPECT_EQ(result_of(chain + ":white=255,kernel=k.cl:white=255:format=rgba8"), input);
}

TEST_F(Images, MayBeSeveralInAnyOrder) {
    folder.write("k.cl", R"(
        kernel void k(float t, write_only image2d_t mixed, image2d_t a, write_only image2d_t red, image2d_t b) {
            const int2 p = (int2)(get_global_id(0), get_global_id(1));
            write_imagef(mixed, p, mix(read_imagef(a, p), read_imagef(b, p), t));
            write_imagef(red, p, read_imagef(b, p));
        })");
    const Image other = make_noise(input.info(), 2);
    save_image(folder / "b.png", other);
    const Image mixed =
        result_of("kernel=k.cl:t=0.25:red.format=gray", {"--with", "b=b.png", "-o", "red=red.png"});
    EXPECT_TRUE(has_pixels(
        mixed, input.info(),
        [&](int x, int y, int c) { return 0.75 * in(x, y, c) + 0.25 * value_at(other, x, y, c); }, 0.6));
    EXPECT_TRUE(has_pixels(load_image(folder / "red.png"), {input.info().size, Layout::gray, Depth::u8},
                           [&](int x, int y, int c) { return value_at(other, x, y, c); }));
}

TEST_F(Images, AreLikeTheChainsInputForAKernelThatReadsNone) {
    set_input(Layout::rgb, Depth::u16);
    folder.write("k.cl", R"(
        kernel void ramp(write_only image2d_t canvas, int frame) {
            const int2 p = (int2)(get_global_id(0), get_global_id(1));
            write_imagef(canvas, p, (float4)(p.x, p.y, frame, 0) / 65535);
        })");
    std::filesystem::copy(folder / "in.png", folder / "next.png");
    output_of({"run", "in.png", "next.png", "-f", "kernel=k.cl", "-o", "out/{stem}.png"});
    EXPECT_TRUE(has_pixels(load_image(folder / "out/next.png"), input.info(), [](int x, int y, int c) {
        return std::array{x, y, 1}[c];
    }));
}

TEST_F(Images, MayBeWrittenInPartOnlyIfThatIsAsked) {
    for (const std::string kind : {"f", "ui"}) {
        write_kernel("",
                     fmt::format("if (p.x < 10) write_image{0}(dst, p, read_image{0}(src, s, p));", kind));
        EXPECT_THAT(refusal_of("kernel=k.cl"),
                    AllOf(HasSubstr("[output-not-covered]"), HasSubstr("add :partial=1"),
                          Not(HasSubstr("fix_samplers"))));
        EXPECT_TRUE(has_pixels(result_of("kernel=k.cl:partial=1"), input.info(),
                               [&](int x, int y, int c) { return x < 10 ? in(x, y, c) : 0; }));
    }
}

TEST_F(Images, AreZeroWhereTheDataKeepsAKernelFromWriting) {
    write_kernel("", "if (read_imagef(src, p).x > 0.5f) write_imagef(dst, p, 1);");
    // The kernel's output takes the memory of the first stage's.
    EXPECT_TRUE(has_pixels(result_of("invert,invert,kernel=k.cl"), input.info(),
                           [&](int x, int y, int) { return in(x, y, 0) > 127 ? 255 : 0; }));
}

}  // namespace
}  // namespace pixvet
