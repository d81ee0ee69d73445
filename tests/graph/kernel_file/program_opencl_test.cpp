#include "fixture.hpp"
#include "image/noise.hpp"

namespace pixvet {
namespace {

using namespace testing;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

class ProgramOpencl : public KernelFileTest {
protected:
    /// Writes "k.cl" with FFmpeg's signature. `smp` is a sampler with these flags.
    void write_program(const std::string& inputs, const std::string& flags, const std::string& body) const {
        folder.write("k.cl", "__kernel void k(__write_only image2d_t to, unsigned int n, " + inputs +
                                 ") {\n"
                                 "    const sampler_t smp = " +
                                 flags +
                                 ";\n"
                                 "    const int2 p = (int2)(get_global_id(0), get_global_id(1));\n    " +
                                 body + "\n}\n");
    }

    const std::string one = "__read_only image2d_t a";
    const std::string linear = "CLK_NORMALIZED_COORDS_FALSE | CLK_FILTER_LINEAR";
};

TEST_F(ProgramOpencl, CopiesThroughASamplerThatNamesNoFilter) {
    write_program(one, "CLK_NORMALIZED_COORDS_FALSE", "write_imagef(to, p, read_imagef(a, smp, p));");
    EXPECT_EQ(result_of("program_opencl=source=k.cl:kernel=k"), input);
}

TEST_F(ProgramOpencl, TakesOptionsInFfmpegsOrderAndCountsFrames) {
    write_program(one, "CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST",
                  "write_imagef(to, p, read_imagef(a, smp, p + (int)n));");
    std::filesystem::copy(folder / "in.png", folder / "next.png");
    output_of({"run", "in.png", "next.png", "-f", "program_opencl=k.cl:k:1:20x10", "-o", "out/{stem}.png"});
    for (const int n : {0, 1})
        EXPECT_TRUE(has_pixels(load_image(folder / (n == 0 ? "out/in.png" : "out/next.png")), {{20, 10}},
                               [&](int x, int y, int c) { return in(x + n, y + n, c); }));
    EXPECT_EQ(result_of("program_opencl=k.cl:s=qcif:shortest=1").info().size, (Size{176, 144}));
}

TEST_F(ProgramOpencl, RefusesALinearReadAtIntegersAndRunsItAsNearestWithTheOptionThatItNames) {
    write_program(one + ", __read_only image2d_t b", linear, R"(
        const int2 q = p * get_image_dim(b) / get_image_dim(to);
        write_imagef(to, p, mix(read_imagef(a, smp, p), read_imagef(b, smp, q), 0.25f + n));)");
    const Image small = make_noise({{10, 7}}, 2);
    save_image(folder / "b.png", small);
    const Words with{"--with", "b=b.png"};
    const std::string chain = "[in][b]program_opencl=source=k.cl:kernel=k:inputs=2";
    EXPECT_THAT(refusal_of(chain, with),
                AllOf(HasSubstr("k.cl:6:"), HasSubstr("[sampler-integer-coords]"),
                      HasSubstr("add :fix_samplers=1"), Not(HasSubstr("--allow-unproven"))));
    EXPECT_EQ(launches_of(chain + ":fix_samplers=1", with).at(0).at("verdict"), "safe");
    EXPECT_TRUE(has_pixels(
        load_image(folder / "out.png"), input.info(),
        [&](int x, int y, int c) {
            return 0.75 * in(x, y, c) + 0.25 * value_at(small, x * 10 / 37, y * 7 / 23, c);
        },
        0.6));
}

TEST_F(ProgramOpencl, KeepsReadsAtFloatsLinearWhenTheirSamplerIsFixedForOthers) {
    write_program(one, linear, R"(
        const float4 between = read_imagef(a, smp, (float2)(p.x, p.y + 0.5f));
        write_imagef(to, p, (float4)(between.xy, read_imagef(a, smp, p).zw));)");
    EXPECT_TRUE(has_pixels(
        result_of("program_opencl=k.cl:fix_samplers=1"), input.info(),
        [&](int x, int y, int c) {
            return c < 2 ? (in(std::max(x - 1, 0), y, c) + in(x, y, c)) / 2 : in(x, y, c);
        },
        1));
}

TEST_F(ProgramOpencl, NamesTheOptionAlsoWhenAGuardStopsAReadWithNoAddressMode) {
    write_program(one, linear, R"(
        const float2 at = convert_float2(p) + (float2)(0.5f + sin(n * 0.01f), 0.5f);
        write_imagef(to, p, read_imagef(a, smp, at));)");
    EXPECT_THAT(refusal_of("program_opencl=k.cl"),
                AllOf(HasSubstr("[read-out-of-bounds]"), HasSubstr("add :fix_samplers=1")));
    EXPECT_EQ(result_of("program_opencl=k.cl:fix_samplers=1"), input);
}

TEST_F(ProgramOpencl, StillGuardsAKernelWhoseSamplersAreFixed) {
    write_program(one, linear,
                  "write_imagef(to, p, read_imagef(a, smp, p) / 2 + read_imagef(a, p + (int)n) / 2);");
    EXPECT_GT(launches_of("program_opencl=k.cl:fix_samplers=1").at(0).at("guards"), 0);
    EXPECT_EQ(load_image(folder / "out.png"), input);
}

TEST_F(ProgramOpencl, OffersNoFixThatWouldLeaveAFaultAndWaivesNone) {
    write_program(one, linear, "write_imagef(to, p + 1, read_imagef(a, smp, p));");
    EXPECT_THAT(refusal_of("program_opencl=k.cl"),
                AllOf(HasSubstr("[sampler-integer-coords]"), Not(HasSubstr("add :"))));
    EXPECT_THAT(refusal_of("program_opencl=k.cl:fix_samplers=1"),
                AllOf(HasSubstr("[write-out-of-bounds]"), Not(HasSubstr("[sampler-integer-coords]"))));
}

TEST_F(ProgramOpencl, ExplainsASignatureOrACountThatIsNotFfmpegs) {
    write_program(one, linear, "write_imagef(to, p, (float4)(0));");
    EXPECT_THAT(mistake_in("program_opencl=k.cl:k:2"), HasSubstr("'k' has 1 input, and not 2"));
    EXPECT_THAT(mistake_in("program_opencl=k.cl:input=1"), HasSubstr("did you mean 'inputs'?"));
    write_program(one + ", float gain", linear, "write_imagef(to, p, (float4)(gain));");
    EXPECT_THAT(mistake_in("program_opencl=k.cl"),
                AllOf(HasSubstr("nothing to pass for 'gain'"), HasSubstr("write kernel=file=k.cl:name=k")));
}

TEST_F(ProgramOpencl, ClampsWhereAFixedSamplerCannotRepeat) {
    for (const std::string mode : {"REPEAT", "MIRRORED_REPEAT"}) {
        write_program(one, "CLK_NORMALIZED_COORDS_TRUE | CLK_FILTER_LINEAR | CLK_ADDRESS_" + mode,
                      "write_imagef(to, p, read_imagef(a, smp, p + 5));");
        EXPECT_TRUE(
            has_pixels(result_of("program_opencl=k.cl:fix_samplers=1"), input.info(),
                       [&](int x, int y, int c) { return in(std::min(x + 5, 36), std::min(y + 5, 22), c); }));
    }
}

TEST_F(ProgramOpencl, GivesColourForAGrayPicture) {
    write_program(one, "CLK_NORMALIZED_COORDS_FALSE",
                  "write_imagef(to, p, read_imagef(a, smp, p) * (float4)(0, 1, 0, 1));");
    set_input(Layout::gray);
    EXPECT_TRUE(has_pixels(result_of("program_opencl=k.cl"), {input.info().size, Layout::rgb, Depth::u8},
                           [&](int x, int y, int c) { return c == 1 ? in(x, y, 0) : 0; }));
    set_input(Layout::gray_alpha);
    EXPECT_EQ(result_of("program_opencl=k.cl").info().layout, Layout::rgba);
}

}  // namespace
}  // namespace pixvet
