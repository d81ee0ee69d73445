// Layouts, SARIF, colour, assumptions and several files.

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>

#include "check/diagnostic.hpp"
#include "checking.hpp"
#include "support/descriptor.hpp"

namespace pixvet::testing {
namespace {

using Layouts = Checking;
using Sarif = Checking;
using Reports = Checking;

constexpr const char* structs = R"(
typedef struct { uchar tag; float3 colour; short taps[2][3]; } Inner;
struct __attribute__((packed)) Tight { char c; int i; float2 f; };
union Either { char bytes[5]; int whole; };
enum Mode { off, on };
typedef struct __attribute__((aligned(64))) {
    char class; Inner inner[2]; struct Tight tight; union Either either; enum Mode mode;
    struct { double d; uchar3 u; } pair; struct { int a; };
} Outer;
struct Node { bool used; global int* data; size_t count; half h; long16 wide; };
kernel void a(Outer outer, int n) {}
kernel void b(global const struct Node* nodes, local Inner* scratch) {}
)";

TEST_F(Layouts, GiveOffsetsAndPaddingOfNestedStructs) {
    const Json all = report(structs, {"--layout", "--kernel", "a"}).at("structs");
    Words names;
    for (const Json& layout : all) names.push_back(layout.at("name"));
    EXPECT_THAT(names, ElementsAre("Inner", "Tight", "Either", "Outer_pair", "Outer_unnamed6", "Outer"));
    EXPECT_EQ(all[0].at("bytes"), 48);
    EXPECT_EQ(all[0].at("members")[2],
              (Json{{"name", "taps"}, {"type", "short[2][3]"}, {"offset", 32}, {"bytes", 12}}));
    EXPECT_EQ(all[0].at("padding").dump(), R"([{"bytes":15,"offset":1},{"bytes":4,"offset":44}])");
    EXPECT_EQ(all[1].at("bytes"), 13);
    EXPECT_EQ(all[5].at("arguments").dump(), R"([{"by_value":true,"kernel":"a","name":"outer"}])");
}

TEST_F(Layouts, CoverStructsThatArePointedTo) {
    EXPECT_THAT(check(structs, {"--layout", "--kernel", "b"}).output,
                AllOf(HasSubstr("'nodes' of b points to one"),
                      HasSubstr("'data': the size of a global int * depends"), Not(HasSubstr("Outer"))));
    EXPECT_THAT(check("kernel void k(int n) {}", {"--layout"}).output, HasSubstr("no argument is a struct"));
}

TEST_F(Layouts, GiveAHostDeclarationThatCompilesAsCAndAsCpp) {
    const auto compile = [](const char* language, const char* standard, const std::string& text) {
        return run_process({"env", "c++", "-x", language, standard, "-DCL_TARGET_OPENCL_VERSION=120", "-Wall",
                            "-Wpadded", "-Werror", "-fsyntax-only", "-"},
                           text, std::chrono::minutes(2));
    };
    if (!compile("c", "-std=c11", "#include <CL/cl_platform.h>\n").succeeded())
        GTEST_SKIP() << "this needs a compiler and OpenCL's headers";
    const std::string output = check(structs, {"--layout"}).output;
    const std::string header = output.substr(output.find("// For the host"));
    EXPECT_THAT(header, HasSubstr("static_assert(offsetof(Inner, colour) == 16"));
    for (const ProcessResult& result :
         {compile("c", "-std=c11", header), compile("c++", "-std=c++11", header)})
        EXPECT_TRUE(result.succeeded()) << result.errors << header;
}

TEST_F(Sarif, DescribesEveryRuleAndLocatesEachResult) {
    folder.write("a b/é#.cl",
                 "float dim(float f) { /* é */ return f * 0.3; }\n"
                 "kernel void a(float f) { dim(f); }\nkernel void b(float f) { dim(f); }\n"
                 "kernel void c(int x) { int2 p = (x, 1); }  // pixvet: ignore comma-operator\n");
    const Json log = Json::parse(output_of({"check", "./a b/é#.cl", "--format", "sarif"}));
    EXPECT_EQ(log.at("version"), "2.1.0");
    const Json& run = log.at("runs").at(0);
    const Json& rules = run.at("tool").at("driver").at("rules");
    ASSERT_EQ(rules.size(), all_rules().size());
    for (const Json& rule : rules) EXPECT_NE(rule.at("shortDescription").at("text"), "");

    const Json& results = run.at("results");
    ASSERT_EQ(results.size(), 2U);
    EXPECT_EQ(rules.at(results[0].at("ruleIndex").get<int>()).at("id"), "double-precision");
    EXPECT_EQ(results[0].at("level"), "warning");
    EXPECT_EQ(results[0].at("suppressions").dump(), "[]");
    EXPECT_EQ(results[1].at("suppressions").dump(), R"([{"kind":"inSource"}])");
    const Json& location = results[0].at("locations").at(0);
    EXPECT_EQ(location.at("logicalLocations").size(), 2U);
    EXPECT_EQ(location.at("physicalLocation").dump(),
              R"({"artifactLocation":{"uri":"a%20b/%C3%A9%23.cl","uriBaseId":"WORKING_FOLDER"},)"
              R"("region":{"startColumn":41,"startLine":1}})");
    EXPECT_THAT(run.at("originalUriBaseIds").at("WORKING_FOLDER").at("uri").get<std::string>(),
                ::testing::MatchesRegex("file:///.*/"));
}

TEST_F(Sarif, EscapesBracesAndGivesAnAbsolutePathAScheme) {
    const std::string file = folder.write("k.cl", "kernel void k() {");
    const Json result =
        Json::parse(output_of({"check", file, "--format", "sarif"}, 1)).at("runs")[0].at("results")[0];
    EXPECT_EQ(result.at("level"), "error");
    EXPECT_THAT(result.at("message").at("text").get<std::string>(), HasSubstr("expected '}}'"));
    EXPECT_THAT(result.at("locations")[0].at("physicalLocation").at("artifactLocation").dump(),
                ::testing::MatchesRegex(R"(\{"uri":"file:///.*/k.cl"\})"));
}

TEST_F(Reports, HaveColourOnlyOnATerminalThatWantsIt) {
    const auto on_terminal = [&](const char* setting) {
        const Descriptor terminal(posix_openpt(O_RDWR | O_NOCTTY));
        EXPECT_TRUE(terminal && grantpt(terminal.get()) == 0 && unlockpt(terminal.get()) == 0);
        run_process({"env", "TERM=xterm", "NO_COLOR=", setting, "sh", "-c", R"(exec "$0" check "$1" > "$2")",
                     program_folder() / "pixvet", folder / "k.cl", ptsname(terminal.get())},
                    "", std::chrono::minutes(1));
        std::string text;
        terminal.read_all(text, 1 << 16);
        return text;
    };
    const auto plain = AllOf(HasSubstr(" error: "), Not(HasSubstr("\x1b")));
    EXPECT_THAT(check("kernel void k(bool b) {}").output, plain);
    EXPECT_THAT(on_terminal("NO_COLOR="),
                AllOf(HasSubstr("\x1b[1;31merror:\x1b[0m"), HasSubstr("\x1b[1;32m^")));
    EXPECT_THAT(on_terminal("NO_COLOR=1"), plain);
    EXPECT_THAT(on_terminal("TERM=dumb"), plain);
}

TEST_F(Reports, StateWhatACheckWithNoLaunchAssumesAndNeeds) {
    const std::string source = R"(kernel void k(write_only image2d_t dst, int width, int height) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (ALL || (p.x < width && p.y < height)) write_imagef(dst, p, 0);
})";
    EXPECT_THAT(check(source, {"-DALL=0"}).output,
                AllOf(HasSubstr("k: safe\n  needs: a range of the image's size, which may be rounded up\n"),
                      HasSubstr("  assumes: 'width' and 'height' are the size of 'dst'\n")));
    const Json kernel = report(source, {"-DALL=1"}).at("kernels").at(0);
    EXPECT_EQ(kernel.at("needs"), "exact-size");
    EXPECT_THAT(kernel.at("assumptions").dump(), HasSubstr("'width' and 'height'"));
    EXPECT_FALSE(report(source, {"-DALL=1", "--size", "8x8"}).at("kernels").at(0).contains("needs"));
}

TEST_F(Reports, OfOtherFilesSurviveOneThatCannotBeRead) {
    folder.write("good.cl", "kernel void k() {}");
    const ProcessResult result = pixvet({"check", "missing.cl", "good.cl"});
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.output, HasSubstr("good.cl: k: safe"));
    EXPECT_THAT(result.errors, HasSubstr("cannot read 'missing.cl'"));

    const Json json = json_of({"check", "missing.cl", "good.cl"}, 2);
    EXPECT_EQ(json.at("kernels").at(0).at("file"), "good.cl");
    EXPECT_EQ(json.at("errors").at(0).at("file"), "missing.cl");
    const Json log = Json::parse(output_of({"check", "missing.cl", "good.cl", "--format", "sarif"}, 2));
    EXPECT_EQ(log.at("runs")[0].at("invocations")[0].at("executionSuccessful"), false);
    EXPECT_THAT(complaint({"check", "missing.cl"}), HasSubstr("cannot read 'missing.cl'"));
}

}  // namespace
}  // namespace pixvet::testing
