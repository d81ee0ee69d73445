#include "fixture.hpp"

namespace pixvet {
namespace {

using namespace testing;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

using Arguments = KernelFileTest;

/// A body that writes four values as the code values of every pixel.
std::string show(const std::string& values) {
    return "write_imagef(dst, p, (float4)(" + values + ") / 255);";
}

TEST_F(Arguments, PassesScalarsOfEveryIntegerType) {
    write_kernel("char a, uchar b, short c, ushort d, int e, uint f, long g, ulong h",
                 show("a + b, c + d, e + (f >> 24), (g >> 40) + (h >> 56)"));
    EXPECT_THAT(first_pixel("kernel=file=k.cl:a=-128:b=255:c=-32768:d=32800:e=-5:f=0xff000000:g=-"
                            "1099511627776:h=18446744073709551615"),
                ElementsAre(127, 32, 250, 254));
}

TEST_F(Arguments, PassesVectorsAsListsOrAsOneValueForAllLanes) {
    write_kernel("float3 v, uchar2 u, int8 all, float gain", show("v.x * gain, v.z, u.y, all.s7"));
    for (const std::string list : {"1.5|2|3", "1.5 2 3", "'1.5, 2, 3'"})
        EXPECT_THAT(first_pixel("kernel=k.cl:k:v=" + list + ":u=4|5:all=6:gain=2.0f"),
                    ElementsAre(3, 3, 5, 6));
}

TEST_F(Arguments, PassesTablesAndLocalMemory) {
    write_kernel("constant float3* a, global const short* b, constant half* c, local int* room",
                 "room[get_local_id(0)] = b[2]; barrier(CLK_LOCAL_MEM_FENCE);" +
                     show("a[1].x, room[0], vload_half(0, c) * -4, vload_half(1, c) * 0x1p24f"));
    const std::string chain = "kernel=k.cl:group=37x1:a=1|2|3|4|5|6:c=-2.75|3e-7";
    EXPECT_THAT(first_pixel(chain + ":b=7|8|9:room=37"), ElementsAre(4, 9, 11, 5));
    EXPECT_THAT(refusal_of(chain + ":b=7|8:room=37"), HasSubstr("[buffer-out-of-bounds]"));
    EXPECT_THAT(refusal_of(chain + ":b=7|8|9:room=36"), HasSubstr("[buffer-out-of-bounds]"));
}

TEST_F(Arguments, FillsInSizesUnderTheirUsualNamesUnlessTheyAreGiven) {
    write_kernel("uint width, float height, short w, long h, int cols, int rows, int src_width, int2 dstDim",
                 show("width + height, w * 2 + h, cols * 2 + rows, src_width + dstDim.y"));
    EXPECT_THAT(first_pixel("kernel=k.cl:size=20x10"), ElementsAre(30, 50, 50, 47));
    EXPECT_THAT(first_pixel("kernel=k.cl:size=20x10:width=1:cols=src_height"), ElementsAre(11, 50, 56, 47));
}

TEST_F(Arguments, DoesNotTakeALoneHForAHeightOrSqueezeASizeIntoAByte) {
    write_kernel("float h, uchar width", show("h, width, 0, 0"));
    EXPECT_THAT(mistake_in("kernel=k.cl"), HasSubstr("needs a value for 'h'"));
    EXPECT_THAT(mistake_in("kernel=k.cl:h=1:size=256x1"), HasSubstr("'width' cannot hold the image's size"));
}

TEST_F(Arguments, ClampsThroughASamplerUnlessItIsToldOtherwise) {
    write_kernel("sampler_t own",
                 "write_imagef(dst, p, read_imagef(src, own, (float2)(p.x + 1.25f, p.y + 0.5f)));");
    const auto next = [&](int x, int y, int c) { return in(std::min(x + 1, 36), y, c); };
    EXPECT_TRUE(has_pixels(result_of("kernel=k.cl"), input.info(), next));
    EXPECT_TRUE(has_pixels(
        result_of("kernel=k.cl:own=linear|clamp"), input.info(),
        [&](int x, int y, int c) { return 0.25 * in(x, y, c) + (x < 36 ? 0.75 * next(x, y, c) : 0); }, 1));
}

TEST_F(Arguments, GivesAParameterItsNameBeforeAnOptionThatIsNotNeededToFindTheKernel) {
    write_kernel("int size, int format, int name, int file", show("size, format, name, file"));
    const std::string chain = "kernel=file=k.cl:name=k:size=1:format=2:arg.name=3:arg.file=4";
    EXPECT_THAT(first_pixel(chain), ElementsAre(1, 2, 3, 4));
    EXPECT_EQ(result_of(chain + ":opt.size=5x6:dst.format=rgb").info(),
              (ImageInfo{{5, 6}, Layout::rgb, Depth::u8}));
    EXPECT_THAT(mistake_in("kernel=k.cl:name=3"), HasSubstr("write arg.name for the kernel's parameter"));
    EXPECT_THAT(mistake_in("kernel=k.cl:size=1:format=2"), HasSubstr("add :arg.name=VALUE"));
}

TEST_F(Arguments, MarksAMistypedParameterAndSuggestsOne) {
    write_kernel("float strength", show("strength"));
    EXPECT_EQ(mistake_in("kernel=file=k.cl:strenght=1"),
              "pixvet: error: 'k' has no parameter 'strenght'\n"
              "    kernel=file=k.cl:strenght=1\n"
              "                     ^~~~~~~~\n"
              "  help: did you mean 'strength'?\n");
}

TEST_F(Arguments, ExplainsEachKindOfBadValue) {
    write_kernel("uchar n, float2 v, sampler_t own, constant int2* table, local int* room", show("n"));
    for (const auto& [values, message] : std::vector<std::pair<std::string, std::string>>{
             {"v=1", "needs a value for 'n', whose type is uchar"},
             {"n=256", "256 does not fit the type uchar"},
             {"n=-1", "'n' takes a whole number from 0 to 255"},
             {"n=1.5", "1.5 is not written as a whole number"},
             {"n=many", "'many' is not a number"},
             {"n=", "a value is missing here"},
             {"n=1:n=2", "'n' is given twice"},
             {"n=1:2", "this value needs a name"},
             {"v=1e39", "1e39 does not fit the type float"},
             {"v=1|2|3", "these are 3 numbers, but the type float2 has 2"},
             {"v=1||2", "an item of this list is missing"},
             {"v=1,2", "put '|' between the items of a list"},
             {"own=lineer", "did you mean 'linear'?"},
             {"own=linear|nearest", "'linear' and 'nearest' are both filters"},
             {"table=1|2|3", "these are 3 numbers, but each int2 needs 2"},
             {"room=0", "local memory cannot be empty"},
             {"src=in.png", "'src' is an image"},
             {"fromat=r8", "did you mean 'format'?"},
             {"format=rgb9", "'rgb9' is no pixel format"},
             {"size=0x4", "'0' is no side of a size"},
             {"size=owxoh", "'ow' has no value here"},
             {"group=16y", "'16y' is no size"},
             {"partial=maybe", "'partial' takes 0 or 1"},
             {"std=CL9", "the versions of OpenCL C are"},
             {"include=nowhere", "there is no folder 'nowhere'"},
             {"define=1A", "a macro's name is"},
             {"define=A=1\nint b", "cannot hold a line break"},
             {"name=j", "'k.cl' has no kernel 'j'"}})
        EXPECT_THAT(mistake_in("kernel=k.cl:" + values),
                    AllOf(HasSubstr(message), HasSubstr("^"), HasSubstr("help: ")));
}

TEST_F(Arguments, SaysWhatAChainCannotPass) {
    for (const std::string parameter :
         {"read_only image3d_t odd", "union S odd", "global union S* odd", "read_write image2d_t odd"}) {
        folder.write("k.cl",
                     "union S { int a; };\nkernel void k(write_only image2d_t dst, " + parameter + ") {}");
        EXPECT_THAT(mistake_in("kernel=k.cl:std=2.0"), HasSubstr("a chain cannot pass 'odd' (k.cl:2)"));
    }
    folder.write("k.cl", "kernel void k(global uchar* pixels) {}");
    EXPECT_THAT(mistake_in("kernel=k.cl"), HasSubstr("'k' has no output"));
}

}  // namespace
}  // namespace pixvet
