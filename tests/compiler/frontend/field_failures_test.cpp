// Failures that OpenCL's users have met. Each must end in a message that says what to do. device/drivers has
// the compilers that crash and the devices that freeze.

#include "checking.hpp"

namespace pixvet::testing {
namespace {

using FieldFailure = Checking;

TEST_F(FieldFailure, AnAsyncCopyOfStructsGetsACallThatWorks) {
    const auto with = [&](const std::string& call) {
        return check(
                   "typedef struct { uint first, last, total; } Row;\n"
                   "kernel void k(global Row* rows) {\n    local Row mine[2];\n    event_t done = " +
                       call + ";\n    wait_group_events(1, &done);\n}",
                   {"--global", "4", "--local", "4", "--buffer", "rows=24"})
            .output;
    };
    const std::string cure =
        "async_work_group_copy((local uint*)(mine), (const global uint*)(rows), (2) * 3, 0)";
    EXPECT_THAT(with("async_work_group_copy(mine, rows, 2, 0)"),
                AllOf(HasSubstr("[async-copy-type]"), HasSubstr(cure)));
    EXPECT_EQ(with(cure), "k: safe\n");
}

TEST_F(FieldFailure, AHelperThatReturnsAStructIsAccepted) {
    EXPECT_EQ(check(R"(typedef struct { int2 at; float4 colour; } Dot;
Dot dot_here() { Dot d = {(int2)(get_global_id(0), get_global_id(1)), (float4)1}; return d; }
kernel void k(write_only image2d_t dst) { Dot d = dot_here(); write_imagef(dst, d.at, d.colour); })",
                    {"--size", "100x70"})
                  .output,
              "k: safe\n");
}

TEST_F(FieldFailure, AnArrayOfPointersGetsTheFlatBuffer) {
    EXPECT_THAT(check("kernel void k(global const uchar** words) {}").output,
                AllOf(HasSubstr("[pointer-to-pointer]"),
                      HasSubstr("'global const uchar* words, global const uint* words_offsets'"),
                      HasSubstr("words[i][j] is words[words_offsets[i] + j]")));
}

TEST_F(FieldFailure, EachFlawOfAKernelThatFrozeMachinesIsReported) {
    const std::string source = R"(
kernel void k(ACCESS image2d_t src, read_only image2d_t mask, write_only image2d_t dst, sampler_t how) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    float4 v = read_imagef(src, how, p);
    if (WRITES && all(p < get_image_dim(dst))) write_imagef(dst, p, v);
})";
    const auto with = [&](Words flags) {
        flags.insert(flags.end(), {"--size", "100x70", "--local", "16,16"});
        return check(source, flags).output;
    };
    EXPECT_THAT(with({"-DACCESS=read_only", "-DWRITES=1"}),
                AllOf(HasSubstr("the launch does not give"), HasSubstr("'how'"), HasSubstr("help: give"),
                      ::testing::ContainsRegex("'mask'.*unused-port.*help: ")));
    EXPECT_THAT(with({"-DACCESS=read_only", "-DWRITES=1", "--sampler", "how=unnormalized,none,nearest"}),
                ::testing::ContainsRegex("k.cl:4:.*read-out-of-bounds.*help: .*get_image_dim"));
    EXPECT_THAT(with({"-DACCESS=read_only", "-DWRITES=0"}),
                ::testing::ContainsRegex("output-never-written.*help: "));
    EXPECT_THAT(with({"-DACCESS=__ready_only", "-DWRITES=1"}), HasSubstr("did you mean '__read_only'?"));
}

TEST_F(FieldFailure, AStructWithAFloat3GetsItsLayoutAndAHostDeclaration) {
    EXPECT_THAT(
        check("typedef struct { float gain; float3 colour; } Tint;\nkernel void k(Tint tint) {}",
              {"--layout"})
            .output,
        AllOf(HasSubstr("       4     12  (padding)\n      16     16  float3 colour\n"),
              HasSubstr("a float3 takes 16 bytes"), HasSubstr("Drivers have got this wrong"),
              HasSubstr("    cl_float gain;\n    cl_uchar padding_at_4[12];\n    cl_float3 colour;\n"),
              HasSubstr("static_assert(sizeof(Tint) == 32")));
}

}  // namespace
}  // namespace pixvet::testing
