// What the checker reads, and the text that it hands on to the driver.

#include <regex>

#include "testing/subject.hpp"

namespace pixvet::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

const std::string shifted = filter(std::string(guard) + "    p.x += SHIFT;\n" + std::string(fill));

Source embedding(const std::string& text, const std::map<std::string, std::string>& headers) {
    return {.name = "k.cl", .text = text, .embedded = headers};
}

/// The verdict on `source`, having checked that its resolved text, alone and with the macros of another
/// driver, has no conditional or include and gets the same errors.
Verdict verdict_as_resolved(const Source& source) {
    const Subject original(source);
    const std::string& resolved = original.program().resolved;
    EXPECT_TRUE(original.program().compiles) << text_of(original.check({}));
    EXPECT_FALSE(std::regex_search(resolved, std::regex(R"((#|%:)\s*(if|el|endif|include|pragma once))")))
        << resolved;
    const Subject driver(
        Source{.name = "k.cl", .text = resolved, .defines = {"VENDOR"}, .dialect = {300, {"cl_khr_fp16"}}});
    const Launch launch = launch_over({100, 70});
    EXPECT_EQ(errors(driver.check(launch)), errors(original.check(launch))) << resolved;
    return original.verdict(launch);
}

std::string shift_if(const std::string& directive) {
    return directive + "\n#define SHIFT 1\n#else\n#define SHIFT 0\n#endif\n" + shifted;
}

TEST(Resolved, KeepsOnlyTheBranchThatWasProven) {
    const Source source{"k.cl", shift_if("#ifdef VENDOR")};
    EXPECT_EQ(verdict_as_resolved(source), Verdict::safe);
    EXPECT_THAT(Subject(source).program().resolved, AllOf(HasSubstr("SHIFT 0"), Not(HasSubstr("SHIFT 1"))));
}

TEST(Resolved, FollowsTheDevicesMacros) {
    Source source{"k.cl", shift_if("#if defined(cl_khr_fp64) && __OPENCL_VERSION__ == 200")};
    EXPECT_EQ(verdict_as_resolved(source), Verdict::safe);
    source.dialect = {200, {"cl_khr_fp16"}};
    EXPECT_EQ(verdict_as_resolved(source), Verdict::safe);
    source.dialect = {200, {"cl_khr_fp64"}};
    EXPECT_EQ(verdict_as_resolved(source), Verdict::unsafe);
}

TEST(Resolved, DoesNotSeeTheTargetOfTheAnalysis) {
    EXPECT_EQ(verdict_as_resolved({"k.cl", shift_if("#if defined(__SPIR__) || defined(__SPIR64__)")}),
              Verdict::safe);
}

TEST(Resolved, CarriesItsDefines) {
    EXPECT_EQ(verdict_as_resolved({.name = "k.cl", .text = shifted, .defines = {"SHIFT=(2 == 3)"}}),
              Verdict::safe);
    EXPECT_EQ(verdict_as_resolved({.name = "k.cl", .text = shifted, .defines = {"SHIFT"}}), Verdict::unsafe);
}

TEST(Resolved, HandlesEverySpellingOfAConditional) {
    for (const char* head : {
             "#if 0\n#if 1\n#error no\n#endif\n#elif 1\n#define SHIFT 0\n#else\n#error no\n#endif\n",
             "  #  if 1 && \\\n  1\n#define SHIFT 0\n  # endif\n",
             "#if 0 /* a\n b */\n#else /* c\n d */\n#define SHIFT 0\n#endif /* e\n f */\n",
             "#if 1\n#define SHIFT 0\n#else // c\n#endif /* e\n f */\n",
             "/* a */ #ifndef VENDOR\n#define SHIFT 0\n/* b\n */ #else\n#define SHIFT 1\n#endif\n",
             "%:ifndef VENDOR\n#define SHIFT 0\n%:endif\n",
             "#if 0\nit's no code\n#endif\n#define SHIFT 0\n",
         })
        EXPECT_EQ(verdict_as_resolved({"k.cl", head + shifted}), Verdict::safe) << head;
}

TEST(Resolved, HoldsNestedIncludesAsOftenAsTheyApply) {
    const Source source = embedding(
        "#include \"a/outer.h\"\n#include \"a/once.h\"\n#define NAME \"a/guarded.h\"\n#include NAME\n"
        "enum { SHIFT = 0\n#include \"one.h\"\n#include \"one.h\"\n- 2 };\n" +
            shifted,
        {{"a/outer.h", "#include \"once.h\"\n#include \"guarded.h\""},
         {"a/once.h", "#pragma once\nint once(void) { return 1; }  // no newline"},
         {"a/guarded.h", "#ifndef GUARDED\n#define GUARDED\nint guarded(void) { return 1; }\n#endif\n"},
         {"one.h", "+ 1\n"}});
    EXPECT_EQ(verdict_as_resolved(source), Verdict::safe);
}

TEST(Resolved, KeepsTheNumberOfEachLine) {
    const Source source = embedding(
        "#include \"long.h\"\n#if 0\n\n#endif\nenum { SHIFT = __LINE__ - 5 + INNER - 3 };\n" + shifted,
        {{"long.h", "\n\nenum { INNER = __LINE__ };\n\n"}});
    EXPECT_EQ(verdict_as_resolved(source), Verdict::safe);
}

TEST(Resolved, LeavesBuiltInNamesAndPragmasToTheDriver) {
    const std::string head =
        "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
        "constant sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;\n";
    EXPECT_THAT(Subject(head + guarded_copy()).program().resolved, HasSubstr(head));
}

std::string from_windows(const std::string& text) {
    return "\xEF\xBB\xBF" + std::regex_replace(text, std::regex("\n"), "\r\n");
}

TEST(WindowsText, GetsTheSameDiagnostics) {
    const std::string header = "#ifndef SHIFT\n#define SHIFT \\\n 1\n#endif\n";
    const std::string text = "#include \"shift.h\"\n" + shifted;
    const Source windows = embedding(from_windows(text), {{"shift.h", from_windows(header)}});
    EXPECT_EQ(verdict_as_resolved(windows), Verdict::unsafe);
    EXPECT_EQ(text_of(Subject(windows).check(launch_over({100, 70}))),
              text_of(Subject(embedding(text, {{"shift.h", header}})).check(launch_over({100, 70}))));
}

TEST(WindowsText, GetsTheSameColumnOnItsFirstLine) {
    for (const std::string& text :
         {filter("", "bool flag"),
          replaced(filter(fill), "{\n", "{ write_imagef(dst, (int2)(-1), (float4)(0));\n")}) {
        const Report plain = Subject(text).check(launch_over({16, 16}));
        ASSERT_EQ(plain.diagnostics.at(0).where.line, 1);
        EXPECT_EQ(text_of(Subject(from_windows(text)).check(launch_over({16, 16}))), text_of(plain));
    }
}

}  // namespace
}  // namespace pixvet::testing
