#include <cmath>

#include "fixture.hpp"
#include "image/array_file.hpp"
#include "testing/sample.hpp"

namespace pixvet {
namespace {

using namespace testing;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

class Buffers : public KernelFileTest {
protected:
    void SetUp() override { skip_unless_sampled(3); }

    /// In the body the work-item is at (x, y).
    void write(const std::string& name, const std::string& parameters, const std::string& body) const {
        folder.write(name + ".cl",
                     "typedef struct { uchar tag; float3 tint; int taps[2]; } Look;\nkernel void " + name +
                         "(" + parameters + ") {\nconst int x = get_global_id(0), y = get_global_id(1);\n" +
                         body + "}\n");
    }

    template <class T>
    void save(const std::string& name, SampleType type, const std::vector<T>& numbers) const {
        const auto bytes = std::as_bytes(std::span(numbers));
        folder.write(name, encode_array({type, {numbers.size()}, {bytes.begin(), bytes.end()}}));
    }

    Value array_of(const std::string& chain) const {
        output_of({"run", "in.png", "-f", chain, "-o", "out.npy"});
        return load_array(folder / "out.npy");
    }

    Json values_of(const std::string& chain) const {
        return json_of({"run", "in.png", "-f", chain}).at("images").at(0).at("stages").back().at("values");
    }

    ::testing::AssertionResult is_inverted(const std::string& chain) const {
        return has_pixels(result_of(chain), input.info(),
                          [&](int x, int y, int c) { return 255 - in(x, y, c); });
    }
};

constexpr const char* count_reds = "atomic_inc(&bins[read_imageui(src, (int2)(x, y)).x / 64]);";

TEST_F(Buffers, AListGoesToTheTextTheJsonAndAFile) {
    write("k", "read_only image2d_t src, global uint* bins", count_reds);
    std::vector<double> expected(4);
    for (int i = 0; i < 37 * 23; ++i) ++expected[static_cast<int>(in(i % 37, i / 37, 0)) / 64];
    const std::string chain = "kernel=k.cl:size=4";
    const Value saved = array_of(chain);
    EXPECT_EQ(saved.type, SampleType::u32);
    EXPECT_THAT(saved.shape, ElementsAre(4));
    EXPECT_EQ(saved.numbers(), expected);
    EXPECT_EQ(values_of(chain).at("bins").get<std::vector<double>>(), expected);
    EXPECT_THAT(output_of({"run", "in.png", "-f", chain}),
                HasSubstr("bins: " + std::to_string(std::lround(expected[0])) + " "));
    EXPECT_THAT(mistake_in("kernel=k.cl"), HasSubstr("add :bins.size=256"));
}

TEST_F(Buffers, NoValueIsShownWhenAGuardStopsTheKernel) {
    write("k", "read_only image2d_t src, global uint* bins", count_reds);
    const ProcessResult result = pixvet({"run", "in.png", "-f", "kernel=k.cl:size=3"});
    EXPECT_THAT(result.errors, HasSubstr("[buffer-out-of-bounds]"));
    EXPECT_EQ(result.output, "");
}

TEST_F(Buffers, KeepEveryBitOfWideIntegersAndSpellWhatJsonLacks) {
    write("k", "read_only image2d_t src, global ulong* wide, global float2* pair",
          "if (x + y == 0) { *wide = ULONG_MAX - 1; *pair = (float2)(0.1f, -INFINITY); }");
    EXPECT_EQ(values_of("kernel=k.cl:size=1"),
              Json::parse(R"({"wide": 18446744073709551614, "pair": [0.1, "-inf"]})"));
    EXPECT_THAT(array_of("kernel=k.cl:size=1").shape, ElementsAre());
}

TEST_F(Buffers, FlowToLaterStagesBesideAPicture) {
    write("least", "read_only image2d_t src, global int* low", "atomic_min(low, 7 + x + y);");
    write("use", "read_only image2d_t src, write_only image2d_t dst, constant int* level, global int* twice",
          "write_imagef(dst, (int2)(x, y), *level / 255.0f); if (x + y == 0) *twice = 2 * *level;");
    const std::string chain = "[in]kernel=least.cl:size=1:low=99[l];[in][l]kernel=use.cl:twice.size=1";
    EXPECT_THAT(first_pixel(chain), ElementsAre(7, 7, 7, 7));
    EXPECT_EQ(values_of(chain).at("twice"), 14);
    EXPECT_EQ(output_of({"run", "in.png", "-f", chain + ",invert", "-o", "out.png"}), "twice: 14\n");
    output_of({"run", "in.png", "-f", chain, "-o", "twice=t.npy"});
    EXPECT_THAT(load_array(folder / "t.npy").numbers(), ElementsAre(14));
}

TEST_F(Buffers, AWideArrayIsAPictureOnlyIfThatIsAsked) {
    write("k", "read_only image2d_t src, global int* ids, int width", "ids[y * width + x] = 16777217 + x;");
    write("f", "global const float* in, global float* out, int width",
          "out[y * width + x] = in[y * width + x];");
    const std::string ids = "kernel=k.cl:size=iwxih";
    EXPECT_EQ(array_of(ids).numbers().at(0), 16777217);
    EXPECT_THAT(mistake_in(ids + ",hflip"), HasSubstr("put format=32f before it"));
    EXPECT_THAT(mistake_in(ids + ",kernel=f.cl"), HasSubstr("cannot take int32[23, 37]"));
    EXPECT_EQ(array_of(ids + ",format=32f,hflip").numbers().at(35), 16777218);
}

TEST_F(Buffers, APictureMayHaveAPitchInBytesElementsOrPixels) {
    write("a", "global const uchar4* src, global uchar4* dst, int pitch",
          "dst[y * pitch + x] = ~src[y * pitch + x];");
    EXPECT_TRUE(is_inverted("kernel=a.cl"));
    EXPECT_TRUE(is_inverted("kernel=a.cl:pitch=width"));
    EXPECT_THAT(mistake_in("kernel=a.cl:pitch=36"), HasSubstr("144 bytes apart, but each takes 148"));
    write("b", "global const uint* src, int src_step, global uint* dst, int dst_step",
          "((global uint*)((global char*)dst + y * dst_step))[x] = ~src[y * (src_step / 4) + x];");
    EXPECT_TRUE(is_inverted("kernel=b.cl:src.format=rgba8:format=rgba8"));
    set_input(Layout::rgb);
    write("c", "global const uchar* src, global uchar* dst, int stride, int cn",
          "for (int c = 0; c < 3; ++c) dst[(y * stride + x) * 3 + c] = ~src[(y * stride + x) * 3 + min(c, cn "
          "- 1)];");
    EXPECT_TRUE(is_inverted("kernel=c.cl"));
}

TEST_F(Buffers, AStrideThatMultipliesAWidthIsNoPitch) {
    write("k", "global const uchar4* src, global uchar4* dst, int stride, int src_width, int width",
          "dst[y * width + x] = src[y * stride * src_width + x * stride];");
    EXPECT_THAT(mistake_in("kernel=k.cl:size=18x11"), HasSubstr("needs a value for 'stride'"));
    EXPECT_TRUE(has_pixels(result_of("kernel=k.cl:size=18x11:stride=2"), {{18, 11}},
                           [&](int x, int y, int c) { return in(2 * x, 2 * y, c); }));
}

TEST_F(Buffers, ARangeOfOneDimensionCoversAPictureThatIsChangedInPlace) {
    folder.write("k.cl",
                 "kernel void k(global uchar* data, int n) { if (get_global_id(0) < n) "
                 "data[get_global_id(0)] ^= 255; }");
    EXPECT_TRUE(is_inverted("kernel=k.cl:format=rgba:n=iw*ih*4"));
    EXPECT_THAT(mistake_in("kernel=k.cl:n=1"), HasSubstr(":data.format=rgb"));
    set_input(Layout::gray, Depth::u16);
    EXPECT_THAT(mistake_in("kernel=k.cl:n=1"), HasSubstr("put format=8 before"));
}

TEST_F(Buffers, ImagesAndBuffersMayHoldIntegersAndHalves) {
    set_input(Layout::gray);
    write("up", "read_only image2d_t src, write_only image2d_t dst",
          "const int2 p = (int2)(x, y); write_imagei(dst, p, read_imagei(src, p) * -10000001 / 2);");
    write("down", "read_only image2d_t src, write_only image2d_t dst",
          "const int2 p = (int2)(x, y); write_imagei(dst, p, read_imagei(src, p) + 1);");
    const Value wide = array_of(
        "threshold=0.5,brightness_contrast=0:0,kernel=up.cl:src.format=r16i:format=r32i,kernel=down.cl");
    EXPECT_EQ(wide.type, SampleType::i32);
    EXPECT_EQ(wide.numbers().at(0), 128 * -10000001 / 2 + 1);

    write("h", "read_only image2d_t src, write_only image2d_t dst",
          "const int2 p = (int2)(x, y); write_imagef(dst, p, 2 * read_imagef(src, p));");
    write("b", "global const half* src, global half* dst, int width",
          "vstore_half(vload_half(y * width + x, src) * 2, y * width + x, dst);");
    for (const char* chain : {"kernel=h.cl:src.format=16f:format=16f", "kernel=b.cl"}) {
        const Value halves = array_of(chain);
        EXPECT_EQ(halves.type, SampleType::f16);
        EXPECT_EQ(halves.numbers().at(5), 2 * static_cast<double>(static_cast<_Float16>(in(5, 0, 0) / 255)))
            << chain;
    }
}

TEST_F(Buffers, ATableFromNumPyKeepsItsValuesOrIsRefused) {
    write_kernel("constant short2* t", "write_imagef(dst, p, convert_float4((short4)(t[0], t[1])) / 255);");
    save("t.npy", SampleType::f64, std::vector<double>{1, 2, 3, 4});
    EXPECT_THAT(first_pixel("kernel=k.cl:t=t.npy"), ElementsAre(1, 2, 3, 4));
    std::string columns =
        encode_array({SampleType::u8, {2, 2}, {std::byte{1}, std::byte{2}, std::byte{3}, std::byte{4}}});
    folder.write("t.npy", columns.replace(columns.find("False"), 5, "True "));
    EXPECT_THAT(first_pixel("kernel=k.cl:t=t.npy"), ElementsAre(1, 3, 2, 4));
    for (const double wrong : {0.5, 40000.0}) {
        save("t.npy", SampleType::f64, std::vector<double>{1, 2, 3, wrong});
        EXPECT_THAT(mistake_in("kernel=k.cl:t=t.npy"), HasSubstr(wrong < 1 ? "0.5" : "40000"));
    }
    folder.write("t.npy", columns.substr(0, columns.size() - 1));
    EXPECT_THAT(mistake_in("kernel=k.cl:t=t.npy"), HasSubstr("cannot read 't.npy'"));
}

TEST_F(Buffers, AStructTakesItsMembersByNameOrInOrder) {
    write("k", "read_only image2d_t src, write_only image2d_t dst, Look look, constant Look* more",
          "write_imagef(dst, (int2)(x, y), (float4)(look.tag, look.tint.z, look.taps[1], more[1].tint.x) / "
          "255);");
    const std::string start = "kernel=k.cl:more=0|0|0|0|0|0|0|9|0|0|0|0:";
    EXPECT_THAT(first_pixel(start + "look=1|2|3|4|5|6"), ElementsAre(1, 4, 6, 9));
    EXPECT_THAT(first_pixel(start + "look.tag=3:look.tint=7:look.taps=1|2"), ElementsAre(3, 7, 2, 9));
    EXPECT_THAT(first_pixel(start + "look=0:look.tag=8"), ElementsAre(8, 0, 0, 9));
    EXPECT_THAT(mistake_in(start + "look.tag=3"),
                AllOf(HasSubstr("look.tint and look.taps"), HasSubstr(":look=0")));
    EXPECT_THAT(mistake_in(start + "look=0:look.tga=3"), HasSubstr("did you mean 'look.tag'"));
}

TEST_F(Buffers, ASuiteHoldsValuesWithinALimit) {
    write("k", "read_only image2d_t src, global uint* bins", count_reds);
    const auto suite = [&](const std::string& own) {
        // The default is meant for pixels.
        folder.write("s.toml",
                     "[defaults]\ninput = 'in.png'\nchain = 'kernel=k.cl:size=4'\nmax_diff = 2\n"
                     "[[case]]\nname = 'a'\nreference = 'a.json'\n" +
                         own + "\n[[case]]\nname = 'b'\nreference = 'b.npy'\n" + own);
        return Words{"test", "s.toml"};
    };
    output_of({"test", suite("")[1], "--update"});
    output_of(suite(""));
    write("k", "read_only image2d_t src, global uint* bins",
          std::string(count_reds) + "if (x + y == 0) atomic_add(&bins[2], 2);");
    for (const char* own : {"", "max_diff = 1"})
        EXPECT_THAT(output_of(suite(own), 1),
                    AllOf(HasSubstr("bins[2] is "), HasSubstr("0 passed, 2 failed")));
    output_of(suite("max_diff = 2"));
}

TEST_F(Buffers, VerifyFindsACountThatIsOffByOne) {
    write("good", "read_only image2d_t src, global uint* bins", count_reds);
    write("bad", "read_only image2d_t src, global uint* bins",
          "if (x == 40 && y == 0) return;" + std::string(count_reds));
    const std::string options = ".cl:size=4:src.format=r8";
    EXPECT_THAT(output_of({"verify", "kernel=bad" + options, "--against", "kernel=good" + options}, 1),
                AllOf(HasSubstr("41x1 r8"), HasSubstr("actual.npy")));
}

TEST_F(Buffers, AReferenceHoldsTheValuesBesideAPicture) {
    for (const std::string divisor : {"64", "128"})
        write("by" + divisor, "read_only image2d_t src, write_only image2d_t dst, global uint* bins",
              "write_imageui(dst, (int2)(x, y), 7); atomic_inc(&bins[read_imageui(src, (int2)(x, y)).x / " +
                  divisor + "]);");
    const std::string options = ".cl:bins.size=4:src.format=r8";
    EXPECT_THAT(output_of({"verify", "kernel=by64" + options, "--against", "kernel=by128" + options}, 1),
                HasSubstr("'bins'"));
    folder.write("s.toml", "version = 1\n[[case]]\nname = 'a'\ninput = 'in.png'\nchain = 'kernel=by64" +
                               options + "'\nreference = 'chain:kernel=by128" + options + "'\n");
    EXPECT_THAT(output_of({"test", "s.toml"}, 1), HasSubstr("'bins'"));
}

TEST_F(Buffers, TheRangeTheChannelsAndThePitchFollowTheIndices) {
    write("loop", "global const uchar* src, global uchar* dst",
          "for (int c = 0; c < 3; ++c) dst[x * 3 + c] = 255 - src[x * 3 + c];");
    write("flat", "global const uchar* src, global uchar* dst", "dst[x] = 255 - src[x];");
    write("steps", "global const uchar* src, global uchar* dst, int width, int item_stride, int row_stride",
          "for (int c = 0; c < 3; ++c) dst[(y * width + x) * item_stride + c] = 255 - src[y * row_stride + x "
          "* item_stride + c];");
    const Image expected = result_of("format=rgb,invert");
    for (const std::string kernel : {"loop.cl", "flat.cl", "steps.cl:item_stride=3:dst.format=rgb"})
        EXPECT_TRUE(result_of("kernel=" + kernel + ":src.format=rgb") == expected) << kernel;
    for (const std::string row : {"y * src_step * 2", "2 * y * src_step"}) {
        write("half_size", "global const uchar* src, int src_step, global ushort* dst, int width",
              "dst[y * width + x] = *(global const ushort*)(src + " + row + " + 4 * x);");
        write("plain", "global const ushort* src, global ushort* dst, int width",
              "dst[y * width + x] = src[4 * y * width + 2 * x];");
        const std::string options = ".cl:src.format=r16:size=iw/2xih/2";
        EXPECT_TRUE(result_of("crop=36:22,kernel=half_size" + options) ==
                    result_of("crop=36:22,kernel=plain" + options))
            << row;
    }
}

TEST_F(Buffers, AFileOfThePointersTypeArrivesWhole) {
    save<std::int32_t>("wide.npy", SampleType::i32, {-7, 16777217, 2147483646});
    write("k", "global const int* src, global int* dst", "dst[x] = src[x] + 1;");
    output_of({"run", "wide.npy", "-f", "kernel=k.cl:size=iw:group=64", "-o", "out.npy"});
    EXPECT_THAT(load_array(folder / "out.npy").numbers(), ElementsAre(-6, 16777218, 2147483647));
}

}  // namespace
}  // namespace pixvet
