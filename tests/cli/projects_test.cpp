// `pixvet check` on folders, with pixvet.toml and a baseline, and contracts in the other commands.

#include "support/files.hpp"
#include "testing/program.hpp"
#include "testing/sample.hpp"

namespace pixvet {
namespace {

using namespace testing;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

class CheckProject : public ProgramTest {
protected:
    static constexpr const char* clear = R"(kernel void clear(global T* out, int n) {
    const int i = get_global_id(0);
    if (i < n) out[i] = ZERO;
})";
    static constexpr const char* gather =
        R"(kernel void gather(global int* out, global const int* at, int n) {
    const int i = get_global_id(0);
    if (i < n) atomic_inc(out + at[i]);
})";

    /// Each kernel's file, name, variant and verdict.
    Words verdicts(const Words& arguments, int status = 0) const {
        Words all;
        const Json report = json_of(arguments, status);
        for (const Json& kernel : report.at("kernels"))
            all.push_back(kernel.value("file", "") + ' ' + kernel.value("name", "") + ' ' +
                          kernel.value("variant", "") + ' ' +
                          (kernel.at("compiles") == true ? kernel.value("verdict", "") : "does not compile"));
        return all;
    }
};

TEST_F(CheckProject, GivesEachFileItsOptionsPreludeAndVariants) {
    folder.write("cl/clear.cl", clear);
    folder.write("cl/helpers.cl", "int twice(int x) { return 2 * x; }");
    folder.write("old/broken.cl", "kernel void broken(");
    folder.write("include/zero.h", "#include <none.h>\n#define ZERO NONE");
    folder.write("include/deep/none.h", "#define NONE 0");
    EXPECT_THAT(verdicts({"check", "cl"}, 1), ElementsAre("cl/clear.cl clear  does not compile"));
    folder.write("pixvet.toml", R"(exclude = ["old"]
options = "-I include/deep"
[[file]]
path = "cl/c*.cl"
prelude = "include/zero.h"
variants = ["-D T=char", "-D T=float4"]
)");
    EXPECT_THAT(verdicts({"check"}),
                ElementsAre("cl/clear.cl clear -D T=char safe", "cl/clear.cl clear -D T=float4 safe"));
    EXPECT_EQ(json_of({"check", "cl/clear.cl"})["kernels"][1]["requires"], Json{"bytes(out) >= 16 * n"});
}

TEST_F(CheckProject, TakesACompilersFlagForAPrelude) {
    folder.write("clear.cl", clear);
    folder.write("types.h", "typedef int T;\n#define ZERO 0");
    EXPECT_THAT(output_of({"check", "clear.cl", "-include", "types.h"}),
                HasSubstr("requires: bytes(out) >= 4 * n"));
}

TEST_F(CheckProject, StrictPassesOnlyWhatAContractStates) {
    folder.write("clear.cl", clear);
    const std::string options = "options = '-D T=int -D ZERO=0'\n";
    folder.write("pixvet.toml", options);
    EXPECT_THAT(output_of({"check", "--strict"}, 1),
                AllOf(HasSubstr("[missing-contract]"), HasSubstr("// pixvet: require bytes(out) >= 4 * n")));
    folder.write("pixvet.toml", options + "[require]\nclear = ['bytes(out) == 4 * n']");
    EXPECT_THAT(output_of({"check", "--strict"}), Not(HasSubstr("requires")));
    folder.write("pixvet.toml", options + "[require]\nclean = 'n > 0'");
    EXPECT_THAT(complaint({"check"}),
                HasSubstr("pixvet.toml:3: the project has no kernel 'clean': did you mean 'clear'?"));
}

TEST_F(CheckProject, SwitchesWarnings) {
    folder.write("k.cl", "kernel void k(int n) {}");
    output_of({"check", "--strict"}, 1);
    folder.write("pixvet.toml", "[rules]\nunused-argument = 'off'");
    EXPECT_THAT(output_of({"check", "--strict"}), Not(HasSubstr("unused")));
    folder.write("pixvet.toml", "[rules]\nunused-argument = 'error'");
    EXPECT_THAT(output_of({"check"}, 1), HasSubstr("error: the argument 'n' is never used"));
}

TEST_F(CheckProject, NamesTheLineOfABadSetting) {
    folder.write("k.cl", "kernel void k() {}");
    for (const auto& [text, message] :
         {std::pair{"\nprelud = 'a.h'", "pixvet.toml:2: there is no key 'prelud'"},
          {"options = '-Z'", "pixvet.toml:1: the build option '-Z' is not known"},
          {"[rules]\nunused = 'off'", "there is no rule 'unused'"},
          {"version = 2", "projects of version 1"},
          {"baseline = '../accepted.json'", "in the project's folder"}}) {
        folder.write("pixvet.toml", text);
        EXPECT_THAT(complaint({"check"}), HasSubstr(message));
    }
}

TEST_F(CheckProject, ABaselineSurvivesMovedLinesAndFailsNewFindings) {
    folder.write("gather.cl", gather);
    folder.write("other.cl", "kernel void other(int n) {}");
    folder.write("pixvet.toml", "baseline = 'accepted.json'");
    EXPECT_THAT(complaint({"check"}), HasSubstr("--update-baseline makes it"));
    output_of({"check", "--strict", "--update-baseline"});
    const std::string stored = read_file(folder / "accepted.json", 1 << 20);

    folder.write("gather.cl", std::string("\n// moved\n  ") + gather);
    EXPECT_THAT(output_of({"check", "--strict"}),
                AllOf(HasSubstr("the baseline accepts 3 findings"), Not(HasSubstr("warning"))));
    const Json results =
        Json::parse(output_of({"check", "--strict", "--format", "sarif"}))["runs"][0]["results"];
    EXPECT_THAT(stored, HasSubstr(results[0]["partialFingerprints"]["pixvet/v1"].get<std::string>()));
    EXPECT_EQ(results[0]["suppressions"][0]["kind"], "external");

    output_of({"check", "gather.cl", "--strict", "--update-baseline"});
    output_of({"check", "--strict"});
    folder.write("other.cl", "kernel void other(int n, int m) {}");
    EXPECT_THAT(output_of({"check", "--strict"}, 1),
                AllOf(HasSubstr("'m' is never used"), Not(HasSubstr("'n' is never used"))));
}

TEST_F(CheckProject, ABaselineTellsFilesOfOneNameApart) {
    folder.write("a/k.cl", gather);
    folder.write("pixvet.toml", "baseline = 'accepted.json'");
    json_of({"check", "--strict", "--update-baseline"});
    folder.write("b/k.cl", gather);
    json_of({"check", "b", "--strict"}, 1);
    json_of({"check", "b", "--strict", "--update-baseline"});
    EXPECT_EQ(json_of({"check", "--strict"}).at("passed"), true);
}

TEST_F(CheckProject, EachHasItsOwnBaseline) {
    for (const std::string name : {"x", "y"}) {
        folder.write(name + "/k.cl", gather);
        folder.write(name + "/pixvet.toml", "baseline = 'accepted.json'");
        json_of({"check", name, "--strict", "--update-baseline"});
    }
    EXPECT_EQ(json_of({"check", "--strict"}).at("passed"), true);
}

TEST_F(CheckProject, LeavesAFileThatIsNoBaselineAlone) {
    folder.write("k.cl", gather);
    EXPECT_THAT(complaint({"check", "--baseline", "k.cl", "--update-baseline"}),
                HasSubstr("'k.cl' is no baseline"));
    EXPECT_EQ(read_file(folder / "k.cl", 1 << 20), gather);
}

TEST_F(CheckProject, ARunIsHeldToItsContractsAndVerifySweepsOnlyWhatTheyAllow) {
    const std::string source = R"(kernel void pairs(read_only image2d_t src, write_only image2d_t dst) {)" +
                               barrier_if_sampled() + R"(
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (all(p < get_image_dim(dst))) write_imagef(dst, p, read_imagef(src, (int2)(p.x ^ 1, p.y)));
})";
    const Words run{"run", "in.png", "-f", "kernel=pairs.cl", "-o", "out.png"};
    folder.write("pairs.cl", "// pixvet: require get_image_width(src) % 2 == 0\n" + source);
    EXPECT_THAT(pixvet(run).errors,
                AllOf(HasSubstr("[contract-violation]"), HasSubstr("get_image_width(src) is 101")));
    output_of({"run", "in.png", "-f", "crop=100:60,kernel=pairs.cl", "-o", "out.png"});
    EXPECT_THAT(output_of({"verify", "kernel=pairs.cl"}), HasSubstr("skipped"));

    folder.write("pairs.cl", source);
    folder.write("pixvet.toml", "[require]\npairs = 'get_image_width(src) % 2 == 0'");
    EXPECT_THAT(pixvet(run).errors, AllOf(HasSubstr("pixvet.toml:2:"), HasSubstr("[contract-violation]")));
}

TEST_F(CheckProject, ExplainsCommonSlips) {
    folder.write("k.cl", "kernel int k() { return 0; }");
    EXPECT_THAT(output_of({"check", "k.cl"}, 1), HasSubstr("drop the word 'kernel'"));
    folder.write("k.cl",
                 "#define LOG(...)\nkernel void k(write_only image2d_t dst) { write_imageui(dst, 0, 0); }");
    EXPECT_THAT(output_of({"check", "k.cl", "--size", "1x1"}, 1),
                AllOf(HasSubstr("rgba8 only by default"), HasSubstr("[variadic-macro]")));
}

}  // namespace
}  // namespace pixvet
