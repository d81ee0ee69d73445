// --std, the rules that the syntax tree decides, and suppression.

#include "checking.hpp"

namespace pixvet::testing {
namespace {

using Standard = Checking;
using Parameters = Checking;
using Lints = Checking;
using Suppressing = Checking;

/// `body` is on line 2.
std::string kernel_with(const std::string& body) {
    return "kernel void k(int x, int y, float f) { (void)x, (void)y, (void)f;\n" + body + "\n}\n";
}

TEST_F(Standard, SetsTheVersionMacro) {
    for (const auto& [name, number] :
         {std::pair{"CL1.1", "110"}, {"1.2", "120"}, {"2.0", "200"}, {"cl3.0", "300"}})
        EXPECT_THAT(findings("#if __OPENCL_C_VERSION__ != V || __OPENCL_VERSION__ < V\n#error\n#endif\n" +
                                 kernel_with(""),
                             {"--global", "1", "--std", name, "-D", std::string("V=") + number}),
                    IsEmpty())
            << name;
}

TEST_F(Standard, AllowsReadWriteImagesFromTwo) {
    const std::string source =
        "kernel void k(read_write image2d_t a) { write_imagef(a, 0, read_imagef(a, (int2)0)); }";
    EXPECT_EQ(check(source, {"--size", "1x1"}).status, 1);
    for (const char* name : {"2.0", "3.0"})
        EXPECT_THAT(findings(source, {"--size", "1x1", "--std", name}), IsEmpty()) << name;
}

TEST_F(Standard, FollowsAGenericPointerToItsBuffer) {
    const std::string source =
        "void set(int* p) { p[get_global_id(0)] = 0; }\nkernel void k(global int* a) { set(a); }";
    for (const char* name : {"2.0", "3.0"}) {
        EXPECT_THAT(findings(source, {"--std", name, "--global", "4", "--buffer", "a=16"}), IsEmpty());
        EXPECT_THAT(findings(source, {"--std", name, "--global", "5", "--buffer", "a=16"}),
                    ElementsAre("error buffer-out-of-bounds"));
    }
}

TEST_F(Standard, DoesNotTakeAProgramScopeVariableForAConstant) {
    EXPECT_THAT(
        findings(
            "global int at = 0;\nkernel void k(global int* a) { a[at] = 0; }\nkernel void move() { at = 9; }",
            {"--std", "2.0", "--global", "1", "--buffer", "a=4"}),
        ElementsAre("warning unproven-access"));
}

TEST_F(Parameters, APointerToAPointerIsAnErrorHoweverItIsSpelled) {
    for (const char* parameter :
         {"global uchar** w", "global uchar* global* w", "char** w", "global Row* w", "Row* w",
          "global char* w[]", "global char* global (*w)[4]", "local int* global* global* w"})
        EXPECT_THAT(findings(std::string("typedef global uchar* Row;\nkernel void k(") + parameter + ") {}"),
                    ElementsAre("error pointer-to-pointer"))
            << parameter;
}

TEST_F(Parameters, APointerToAPointerIsAWarningFromTwoIfItCompiles) {
    const std::string source = "kernel void a(global uchar* global* w) {}\nkernel void b() {}";
    const Words flags{"--std", "2.0", "--global", "1"};
    EXPECT_THAT(findings(source, flags), ElementsAre("warning pointer-to-pointer"));
    EXPECT_THAT(findings(source, flags, 1), IsEmpty());
    EXPECT_THAT(findings("kernel void a(global uchar** w) {}", flags),
                ElementsAre("error pointer-to-pointer"));
}

TEST_F(Parameters, ATypeWithNoFixedSizeIsFoundAtAnyDepth) {
    for (const std::string type : {"bool", "size_t", "ptrdiff_t", "intptr_t", "uintptr_t", "global int*"}) {
        const Json found = report("typedef " + type +
                                  " T; typedef T U; typedef union { int i; U m[2][2]; } In;\n"
                                  "struct Out { float f; In in[3]; };\nkernel void k(struct Out o) {}")
                               .at("kernels")
                               .at(0)
                               .at("diagnostics");
        ASSERT_EQ(found.size(), 1U) << type << found;
        EXPECT_EQ(found[0].at("rule"), "argument-type");
        EXPECT_THAT(found[0].at("message").get<std::string>(), HasSubstr("'o.in[0].m[0][0]' is a"));
    }
    EXPECT_THAT(check("typedef size_t Count;\nkernel void k(Count n) {}").output,
                AllOf(HasSubstr("'n' is a size_t"), HasSubstr("help: make it ulong")));
}

TEST_F(Parameters, OnlyAKernelsByValueArgumentsAreRestricted) {
    EXPECT_THAT(findings("typedef struct { bool b; } S;\nvoid f(S s, size_t n, int** p) {}\n"
                         "kernel void k(global S* s, global size_t* n, ulong u) { (void)u; }"),
                IsEmpty());
}

TEST_F(Lints, AListWithoutItsTypeIsFoundWhereverAVectorIsWanted) {
    for (const char* body : {"int2 p = (x, y);", "int2 p = 0; p += (1, 0);", "float4 v = (0, 0, 0, 1);",
                             "int2 p = (int2)(x, y) + (x, 1);", "int2 p = x ? (1, 0) : (0, 1);",
                             "int2 p = (get_global_id(0), get_global_id(1));", "int2 p = (int2)((x, y));"})
        EXPECT_THAT(findings(kernel_with(body)), ElementsAre("warning comma-operator")) << body;
    EXPECT_THAT(check(kernel_with("int2 p = (x, y + 1);")).output, HasSubstr("(int2)(x, y + 1)"));
}

TEST_F(Lints, CommasThatAreMeantAreLeftAlone) {
    EXPECT_THAT(
        findings(kernel_with("int2 p = (int2)(x, y); for (x = 0, y = 0; x < 2; ++x, ++y) p = (y++, x);"
                             "p = ((void)0, x); p = (x = 1, y); int i = (x, y);")),
        IsEmpty());
}

TEST_F(Lints, AnUnsuffixedLiteralIsFoundInArithmetic) {
    for (const char* body : {"f = f * 0.3;", "f *= 1e-3;", "f = x / 255.0 + 1.0;", "f = f * sqrt(2.0);",
                             "f = f * -(1.0 / 3);", "f = get_global_id(0) + 0.5;"})
        EXPECT_THAT(findings(kernel_with(body)), ElementsAre("warning double-precision")) << body;
    EXPECT_THAT(check(kernel_with("float4 v = f; v = v * 0.5;")).output, HasSubstr("literal ends in f"));
    EXPECT_THAT(check(kernel_with("f *= M_PI;")).output, HasSubstr("write M_PI_F"));
    EXPECT_THAT(check("#define GAIN 1.7\n" + kernel_with("f *= GAIN;")).output, HasSubstr("write 1.7f"));
}

TEST_F(Lints, DoublesThatAreHarmlessOrMeantAreLeftAlone) {
    for (const char* body :
         {"f = 0.3; f = f > 0.5 ? 1.0 : 0.0; f = 1.0 / 3; f *= (float)(M_PI / 180);",
          "const int n = 3; f = 1.0 / n; f = 2 * sqrt(2.0);", "double d = f * 0.3;", "f = (double)f * 0.3;",
          "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\nf *= 0.3;"})
        EXPECT_THAT(findings(kernel_with(body)), IsEmpty()) << body;
}

TEST_F(Lints, BelongToTheKernelsThatReachThemAndLeaveThemSafe) {
    const std::string source =
        "constant int2 step2 = (1, 0);\nfloat dim(float f) { return f * 0.3; }\nfloat twice(float f) { "
        "return dim(dim(f)); }\n"
        "kernel void a(float f) { twice(f); }\nkernel void b() { int2 p = step2; }\nkernel void c() {}";
    const Words flags{"--global", "1"};
    EXPECT_THAT(findings(source, flags, 0), ElementsAre("warning double-precision"));
    EXPECT_THAT(findings(source, flags, 1), ElementsAre("warning comma-operator"));
    EXPECT_THAT(findings(source, flags, 2), IsEmpty());
    EXPECT_THAT(check(source, flags).output, AllOf(HasSubstr("a: safe"), HasSubstr("b: safe")));
}

TEST_F(Suppressing, WorksOnTheLineOrAloneAboveIt) {
    for (const char* body :
         {"f *= 0.3;  // pixvet: ignore double-precision", "  // pixvet: ignore double-precision\nf *= 0.3;",
          "/* pixvet: ignore double-precision */ f *= 0.3;", "//pixvet:ignore double-precision\r\nf *= 0.3;",
          "f *= 0.3;  // pixvet: ignore write-race, double-precision: it is rare, and exact"}) {
        EXPECT_THAT(findings(kernel_with(body)), ElementsAre("note double-precision")) << body;
        EXPECT_EQ(check(kernel_with(body), {"--global", "1", "--strict"}).status, 0);
    }
}

TEST_F(Suppressing, ReachesNoOtherLineOrRule) {
    for (const char* body :
         {"x = 1;  // pixvet: ignore double-precision\nf *= 0.3;",
          "// pixvet: ignore double-precision\n\nf *= 0.3;", "f *= 0.3;  // pixvet: ignore comma-operator",
          "f *= 0.3;  // pixvet: finds this",
          "f *= 0.3; x = sizeof(\"// pixvet: ignore double-precision\");"}) {
        EXPECT_THAT(findings(kernel_with(body)), ElementsAre("warning double-precision")) << body;
        EXPECT_EQ(check(kernel_with(body), {"--global", "1", "--strict"}).status, 1);
    }
}

TEST_F(Suppressing, WorksInAnIncludeAndOnlyThere) {
    folder.write("h/dim.h",
                 "\n\nfloat dim(float f) { return f * 0.3; }  // pixvet: ignore double-precision\n");
    EXPECT_THAT(findings("#include \"h/dim.h\"\n" + kernel_with("f = dim(f) * 0.3;")),
                ElementsAre("warning double-precision", "note double-precision"));
}

TEST_F(Suppressing, MakesABoundsErrorUnprovenAndLeavesOtherErrors) {
    const ProcessResult result =
        check("kernel void k(global int* a) { a[1] = 0; }  // pixvet: ignore buffer-out-of-bounds",
              {"--global", "1", "--buffer", "a=4", "--strict"});
    EXPECT_EQ(result.status, 0);
    EXPECT_THAT(result.output, AllOf(HasSubstr(": note: "), HasSubstr("k: unproven")));
    EXPECT_THAT(findings("kernel void k(bool b) {}  // pixvet: ignore argument-type"),
                ElementsAre("error argument-type"));
}

TEST_F(Suppressing, ExplainsACommentThatItCannotRead) {
    for (const auto& [comment, advice] :
         {std::pair{"ignore write-out-of-bound", "did you mean 'write-out-of-bounds'?"},
          {"ignore write_race", "did you mean 'write-race'?"},
          {"ignore write-race since it is fine", "any reason after a colon"},
          {"ignore", "lacks a rule's name"},
          {"disable write-race", "write '// pixvet: ignore RULE"}})
        EXPECT_THAT(check(kernel_with(std::string("// pixvet: ") + comment), {"--global", "1"}).output,
                    AllOf(HasSubstr("k.cl:2:1: warning: "), HasSubstr(advice), HasSubstr("k: safe")));
}

}  // namespace
}  // namespace pixvet::testing
