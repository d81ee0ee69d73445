#include <pixvet/error.hpp>

#include "check/build_options.hpp"
#include "fixture.hpp"

namespace pixvet::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

using WatchedSource = WatchTest;

std::string writing_at(const std::string& index) {
    return "kernel void k(global int* c) { c[" + index + "] = 1; }\n";
}

TEST_F(WatchedSource, IncludesAreTakenAsTheyWereAtTheBuildAndAreCaptured) {
    folder.write("work/headers/at.h", "#include \"../deep/more.h\"\n");
    folder.write("work/deep/more.h", "void put(global int* c) {\n    c[AT] = 1;\n}\n");
    const Watched watched = watch_source("#include <at.h>\nkernel void k(global int* c) { put(c); }",
                                         "-I headers -DAT=8", {"--capture", "saved"});
    EXPECT_THAT(watched.process.errors, HasSubstr("deep/more.h:2:11: error:"));
    EXPECT_THAT(watched.process.errors, HasSubstr("2 |     c[AT] = 1;"));
    EXPECT_THAT(replay_captures(), ElementsAre(errors_in(watched.report)));
}

TEST_F(WatchedSource, LineDirectivesNameTheFileAndKeepItsText) {
    const Watched watched = watch_source(
        "#line 1 \"common.cl\"\nint other;\n#line 40 \"filter.cl\"\n\n" + writing_at("8"), "-Dother=f(void)");
    EXPECT_THAT(watched.process.errors, HasSubstr("filter.cl:41:37: error:"));
    EXPECT_THAT(watched.process.errors, HasSubstr("41 | kernel void k(global int* c)"));
}

TEST_F(WatchedSource, AMacroThatOnlyTheDriverKnowsLeavesItUnproven) {
    const std::string body = writing_at("AT");
    const Watched doubtful =
        watch_source("#if __VENDOR__ > 2\n#define AT 8\n#else\n#define AT 7\n#endif\n" + body);
    EXPECT_THAT(doubtful.counts(), ElementsAre(0, 0, 1, 0));
    EXPECT_THAT(doubtful.process.errors, HasSubstr("they depend on __VENDOR__"));
    const Watched guarded = watch_source(
        "#ifndef __K_H__\n#define __K_H__\n#ifndef __APPLE__\n#define AT 7\n#endif\n#endif\n" + body);
    EXPECT_THAT(guarded.counts(), ElementsAre(1, 0, 0, 0));
}

TEST_F(WatchedSource, ADriversMacroIsSeenHoweverItIsTestedAndMakesNoErrorCertain) {
    const auto choice = [](const std::string& test) {
        return "#if " + test + "\n" + writing_at("0") + "#else\n" + writing_at("8") + "#endif\n";
    };
    for (const std::string& text :
         {"#define IS_WIDE (__x86_64__ || __aarch64__)\n" + choice("IS_WIDE"),
          choice("__OPENCL_C_VERSION__ >= 200"),
          "#ifndef __clang_major__\n#define __clang_major__ 0\n#endif\n" + choice("__clang_major__")})
        EXPECT_THAT(watch_source(text).counts(), ElementsAre(0, 0, 1, 0)) << text;
    EXPECT_THAT(watch_source(choice("__OPENCL_C_VERSION__ == 120"), "-cl-std=CL1.2").counts(),
                ElementsAre(1, 0, 0, 0));
}

TEST_F(WatchedSource, AnIncludeThatDriversFindInDifferentPlacesIsNotChecked) {
    folder.write("work/at.h", "#define AT 0\n");
    folder.write("work/lib/at.h", "#define AT 1\n");
    EXPECT_THAT(watch_source("#include \"at.h\"\n" + writing_at("AT"), "-I lib").reason(),
                HasSubstr("drivers differ"));
    folder.write("work/a/at.h", "#define AT 0\n");
    folder.write("work/a/b/other.h", "");
    EXPECT_THAT(watch_source("#include \"../at.h\"\n" + writing_at("AT"), "-I a/b").counts(),
                ElementsAre(1, 0, 0, 0));
}

TEST_F(WatchedSource, PoclsOwnExtraOptionsCount) {
    folder.write("k.cl", "#ifndef AT\n#define AT 0\n#endif\n" + writing_at("AT"));
    EXPECT_THAT(
        watch_script("export POCL_EXTRA_BUILD_FLAGS=-DAT=8; host source < k.cl", {"--block"}).counts(),
        ElementsAre(0, 1, 0, 0));
}

TEST_F(WatchedSource, LinkingKeepsEachInlineFunctionAndPrefersAStrongOne) {
    const std::string shared = "inline int twice(int i) { return 2 * i; }\n";
    folder.write("a.cl", shared + "int at(void) { return twice(4); }\n" + writing_at("at()"));
    folder.write("b.cl", shared + "__attribute__((weak)) int at(void) { return twice(0); }\n");
    for (const auto& [first, second] : {std::pair{"a.cl", "b.cl"}, {"b.cl", "a.cl"}})
        EXPECT_THAT(output_of({"check", first, "--link", second, "--global", "1", "--buffer", "c=32"}, 1),
                    HasSubstr("at offset 32"));
}

TEST_F(WatchedSource, NoProofRestsOnRelaxedArithmetic) {
    const std::string text = writing_at("(int)(get_global_id(0) * 0.5f)");
    EXPECT_THAT(watch_source(text).counts(), ElementsAre(1, 0, 0, 0));
    EXPECT_THAT(watch_source(text, "-cl-fast-relaxed-math").counts(), ElementsAre(0, 0, 1, 0));
    EXPECT_THAT(watch_source(writing_at("get_global_id(0)"), "-cl-fast-relaxed-math").counts(),
                ElementsAre(1, 0, 0, 0));
}

TEST_F(WatchedSource, OptionsChooseTheLinesAndTheTypes) {
    const std::string relaxed =
        "#ifdef __FAST_RELAXED_MATH__\n" + writing_at("8") + "#else\n" + writing_at("7") + "#endif";
    EXPECT_THAT(watch_source(relaxed).counts(), ElementsAre(1, 0, 0, 0));
    EXPECT_THAT(watch_source(relaxed, "-cl-fast-relaxed-math").counts(), ElementsAre(0, 1, 0, 0));
    EXPECT_THAT(watch_source(writing_at("sizeof(1.0)")).counts(), ElementsAre(0, 1, 0, 0));
    EXPECT_THAT(watch_source(writing_at("sizeof(1.0)"), "-cl-single-precision-constant").counts(),
                ElementsAre(1, 0, 0, 0));
}

TEST_F(WatchedSource, OneThatOnlyTheDriverCompilesIsNotCalledUnsafe) {
    const Watched watched =
        watch_source("#ifndef POCL_DEVICE_ADDRESS_BITS\n#error no PoCL\n#endif\n" + writing_at("0"));
    EXPECT_EQ(watched.process.status, 1) << watched.process.errors;
    EXPECT_THAT(watched.reason(), HasSubstr("Clang does not compile its source"));
}

TEST(BuildOptions, AreReadWithOrWithoutBlanksAndQuotes) {
    Source source;
    apply_build_options(" -DA -D B=1\t-D \"C=2 + 3\" -DD=\\\"d\\\" -I\"a b\" -I c -cl-std=CL2.0 -w -Werror",
                        source);
    EXPECT_THAT(source.defines, ElementsAre("A", "B=1", "C=2 + 3", "D=\"d\"", "__OPENCL_C_VERSION__=200"));
    EXPECT_THAT(source.include_folders, ElementsAre("a b", "c"));
    EXPECT_EQ(source.standard, 200);

    Source again;
    apply_build_options(build_options_of(source), again);
    EXPECT_EQ(again.defines, source.defines);
    EXPECT_EQ(again.include_folders, source.include_folders);
    EXPECT_EQ(again.standard, 200);
}

TEST(BuildOptions, OneOfUnknownEffectIsRefused) {
    Source source;
    for (const char* options : {"-x spir", "-imacros a.h", "-cl-std=CLC++", "-D"})
        EXPECT_THROW(apply_build_options(options, source), InputError) << options;
}

}  // namespace
}  // namespace pixvet::testing
