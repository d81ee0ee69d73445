#include "fixture.hpp"

namespace pixvet {
namespace {

using namespace testing;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

using Launches = KernelFileTest;

TEST_F(Launches, AreExactForAnUnguardedKernelAndRoundedUpForAGuardedOne) {
    write_kernel("", "write_imagef(dst, p, read_imagef(src, p));");
    const Json exact = launches_of("kernel=file=k.cl");
    ASSERT_EQ(exact.size(), 1U);
    EXPECT_EQ(exact[0].at("global"), Json({37, 23}));
    EXPECT_EQ(exact[0].at("verdict"), "safe");
    EXPECT_EQ(exact[0].at("guards"), 0);
    EXPECT_EQ(load_image(folder / "out.png"), input);

    write_kernel("int width, int height",
                 "if (p.x < width && p.y < height) write_imagef(dst, p, read_imagef(src, p));");
    const Json rounded = launches_of("kernel=file=k.cl:group=8x4").at(0);
    EXPECT_EQ(rounded.at("global"), Json({40, 24}));
    EXPECT_EQ(rounded.at("local"), Json({8, 4}));
    EXPECT_EQ(load_image(folder / "out.png"), input);
}

TEST_F(Launches, MayHaveOtherWorkItemsThanOneAPixel) {
    write_kernel("int height",
                 "for (int y = 0; y < height; ++y) write_imagef(dst, (int2)(p.x, y), read_imagef(src, "
                 "(int2)(p.x, y)));");
    EXPECT_EQ(launches_of("kernel=k.cl:global=owx1").at(0).at("global"), Json({37, 1}));
    EXPECT_EQ(load_image(folder / "out.png"), input);
}

TEST_F(Launches, OfAFaultyKernelAreRefusedWithItsDiagnostic) {
    write_kernel("", "write_imagef(dst, p + (int2)(1, 0), read_imagef(src, p));");
    EXPECT_THAT(refusal_of("kernel=k.cl", {"--allow-unproven"}),
                AllOf(HasSubstr("k.cl:4:5: error: write to 'dst' at (37, 0)"),
                      HasSubstr("[write-out-of-bounds]"), Not(HasSubstr("to the filter"))));
}

TEST_F(Launches, OfAKernelThatDoesNotCompileAreRefusedWhateverItsValues) {
    write_kernel("flaot gain", "write_imagef(dst, p, gain);");
    EXPECT_THAT(refusal_of("kernel=k.cl:gain=1"), AllOf(HasSubstr("k.cl:2:"), HasSubstr("[compile-error]")));
    folder.write("k.cl", "");
    EXPECT_THAT(refusal_of("kernel=k.cl"), HasSubstr("defines no kernel"));
}

TEST_F(Launches, ThatDependOnDataRunGuardedAndShowTheirGuards) {
    write_kernel("float reach", R"(
        const int x = read_imagef(src, p).x * reach;
        write_imagef(dst, p, read_imagef(src, (int2)(x, p.y)));)");
    input = Image({{37, 23}, Layout::rgba, Depth::u8});
    for (std::size_t i = 0; i < input.bytes().size(); ++i) input.bytes()[i] = static_cast<std::byte>(i % 31);
    save_image(folder / "in.png", input);

    const std::string chain = "kernel=k.cl:reach=256";
    const Json launch = launches_of(chain).at(0);
    EXPECT_EQ(launch.at("verdict"), "unproven");
    EXPECT_EQ(launch.at("guards"), 1);
    EXPECT_TRUE(has_pixels(load_image(folder / "out.png"), input.info(),
                           [&](int x, int y, int c) { return in(static_cast<int>(in(x, y, 0)), y, c); }));
    EXPECT_THAT(output_of({"run", "in.png", "-f", chain, "-o", "out.png", "--explain"}),
                HasSubstr("unproven, guarded by 1 test,"));
    EXPECT_THAT(refusal_of("kernel=k.cl:reach=320"),
                AllOf(HasSubstr("a guard stopped 'k'"), HasSubstr("[read-out-of-bounds]"),
                      Not(HasSubstr("fix_samplers"))));
}

TEST_F(Launches, WithADoubtThatNoGuardSettlesRunOnlyIfAllowed) {
    // The picture is opaque, so all work-items get to the barrier.
    set_input(Layout::rgb, Depth::u8, {32, 16});
    write_kernel("",
                 "const float4 v = read_imagef(src, p); if (v.w > 0.5f) barrier(CLK_LOCAL_MEM_FENCE); "
                 "write_imagef(dst, p, v);");
    const std::string chain = "kernel=k.cl:group=8x8";
    EXPECT_THAT(refusal_of(chain), AllOf(HasSubstr("[unproven-access]"), HasSubstr("--allow-unproven")));
    EXPECT_EQ(launches_of(chain, {"--allow-unproven"}).at(0).at("verdict"), "unproven");
    EXPECT_EQ(load_image(folder / "out.png"), input);
}

TEST_F(Launches, KeepAGivenGroupSizeOnWhichThePixelsDepend) {
    // Only the value that is written has the local id.
    const std::string write = "write_imagef(dst, p, get_local_id(0) / 255.0f);";
    write_kernel("", write);
    EXPECT_THAT(
        refusal_of("kernel=k.cl:group=8x8"),
        AllOf(HasSubstr("[ndrange-not-divisible]"), HasSubstr("stays 8x8: choose one that divides 37x23")));
    EXPECT_THAT(refusal_of("kernel=k.cl:group=37x2300"), HasSubstr("[device-limit]"));
    write_kernel("", "if (all(p < get_image_dim(dst))) " + write);
    EXPECT_TRUE(
        has_pixels(result_of("kernel=k.cl:group=8x8"), input.info(), [](int x, int, int) { return x % 8; }));

    write_kernel("", "write_imagef(dst, p, read_imagef(src, p));");
    EXPECT_EQ(launches_of("kernel=k.cl:group=8x8").at(0).at("local"), Json({1, 1}));
}

TEST_F(Launches, ThatAssumeAGroupSizeAreRefusedWithThatSize) {
    for (
        const char* body :
        {R"(const int2 q = (int2)(get_group_id(0) * 16 + get_local_id(0), get_group_id(1) * 16 + get_local_id(1));
             if (all(q < get_image_dim(dst))) write_imagef(dst, q, read_imagef(src, q));)",
         R"(local float4 tile[16][16];
             tile[get_local_id(1)][get_local_id(0)] = read_imagef(src, s, p);
             barrier(CLK_LOCAL_MEM_FENCE);
             if (all(p < get_image_dim(dst))) write_imagef(dst, p, tile[get_local_id(1)][get_local_id(0)]);)"}) {
        write_kernel("", body);
        EXPECT_THAT(refusal_of("kernel=k.cl"),
                    AllOf(HasSubstr("pixvet chose the work-group size"), HasSubstr("add :group=16x16"),
                          Not(HasSubstr("partial"))));
        EXPECT_EQ(result_of("kernel=k.cl:group=16x16"), input);
    }
}

TEST_F(Launches, OfOneDimensionAreRefusedWithTheRangeThatSuitsThem) {
    write_kernel(
        "int w, int h",
        "const int2 q = (int2)(p.x % w, p.x / w); if (q.y < h) write_imagef(dst, q, read_imagef(src, q));");
    EXPECT_THAT(refusal_of("kernel=k.cl"), AllOf(HasSubstr("add :global=ow*oh "), Not(HasSubstr("partial"))));
    const Json launch = launches_of("kernel=k.cl:global=ow*oh").at(0);
    EXPECT_EQ(launch.at("global"), Json({1024, 1}));
    EXPECT_EQ(load_image(folder / "out.png"), input);
    EXPECT_THAT(mistake_in("kernel=k.cl:global=ow*oh*ow*oh*ow*oh*ow*oh"), HasSubstr("the limit is"));
}

}  // namespace
}  // namespace pixvet
