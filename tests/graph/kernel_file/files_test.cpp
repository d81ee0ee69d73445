#include "fixture.hpp"

namespace pixvet {
namespace {

using namespace testing;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

using Files = KernelFileTest;

TEST_F(Files, FindsIncludesBesideAFileWithABomCrlfAndAnAwkwardPath) {
    folder.write("mes filtrés/a, \"b\".cl",
                 "\xEF\xBB\xBF#include \"near.h\"\r\n#include <far.h>\r\n"
                 "kernel void k(write_only image2d_t dst) {\r\n"
                 "    write_imagef(dst, (int2)(get_global_id(0), get_global_id(1)), \\\r\n"
                 "        (float4)(NEAR, FAR, TWICE(ON), __OPENCL_C_VERSION__) / 255);\r\n}\r\n");
    folder.write("mes filtrés/near.h", "#define NEAR 10\r\n");
    folder.write("other/far.h", "#define FAR 20\n");
    const std::string chain =
        "kernel=file='mes filtrés/a, \"b\".cl':include=other:define=ON:define=TWICE(x)=2*(x):std=CL1.1";
    EXPECT_THAT(first_pixel(chain), ElementsAre(10, 20, 2, 110));
    folder.write("mes filtrés/near.h", "#define NEAR 11\r\n");
    EXPECT_THAT(first_pixel(chain), ElementsAre(11, 20, 2, 110));
}

TEST_F(Files, NeedsANameAmongSeveralKernels) {
    folder.write("two.cl", R"(
        #define FILL(name, v) kernel void name(write_only image2d_t d) { \
            write_imagef(d, (int2)(get_global_id(0), get_global_id(1)), (float4)(v)); }
        FILL(black, 0) FILL(white, 1))");
    EXPECT_THAT(mistake_in("kernel=two.cl"),
                AllOf(HasSubstr("has several kernels"), HasSubstr("black and white")));
    EXPECT_THAT(mistake_in("kernel=two.cl:whyte"), HasSubstr("did you mean 'white'?"));
    EXPECT_THAT(first_pixel("kernel=two.cl:name=white"), ElementsAre(255, 255, 255, 255));
}

TEST_F(Files, MarksAFileThatIsMissing) {
    EXPECT_THAT(mistake_in("kernel=file=gone.cl"),
                AllOf(HasSubstr("'gone.cl'"), HasSubstr("\n                ^~~~~~~\n")));
    EXPECT_THAT(mistake_in("kernel"), HasSubstr("write kernel=file=my.cl"));
    EXPECT_THAT(mistake_in("gray,my.cl"), HasSubstr("write kernel=file=my.cl"));
}

TEST_F(Files, StartsNoHelperOnAWarmRun) {
    write_kernel("", "write_imagef(dst, p, read_imagef(src, s, p));");
    const Words command{"run", "in.png", "-f", "kernel=k.cl", "-o", "out.png"};
    const std::string cache = "PIXVET_CACHE_DIR=" + (folder / "cache").string();
    const std::string no_room = "PIXVET_HELPER_MIB=1";
    EXPECT_EQ(pixvet(command, {cache, no_room}).status, 3);
    EXPECT_EQ(pixvet(command, {cache}).status, 0);
    EXPECT_EQ(pixvet(command, {cache, no_room}).status, 0);
}

TEST_F(Files, AreListedExplainedAndSuggestedLikeOtherFilters) {
    EXPECT_THAT(output_of({"filters"}), AllOf(HasSubstr("\nkernel "), HasSubstr("\nprogram_opencl ")));
    EXPECT_THAT(output_of({"filters", "kernel"}),
                AllOf(HasSubstr("kernel=file:name"), HasSubstr("group=WxH")));
    EXPECT_THAT(output_of({"filters", "program_opencl"}),
                HasSubstr("program_opencl=source:kernel:inputs:size"));
    EXPECT_EQ(json_of({"filters", "kernel"}).at("filters").at(0).at("parameters").at(0).at("name"), "file");
    EXPECT_THAT(complaint({"filters", "kernal"}), HasSubstr("did you mean 'kernel'?"));
    EXPECT_THAT(mistake_in("program_opengl=k.cl"), HasSubstr("did you mean 'program_opencl'?"));
}

TEST_F(Files, AreTimedByBench) {
    write_kernel("", "write_imagef(dst, p, read_imagef(src, s, p));");
    const Json rows = json_of({"bench", "-f", "kernel=file=k.cl", "--size", "64x48"}).at("rows");
    ASSERT_EQ(rows.size(), 2U);
    for (const Json& row : rows) EXPECT_GT(row.at("ms").get<double>(), 0);
}

}  // namespace
}  // namespace pixvet
