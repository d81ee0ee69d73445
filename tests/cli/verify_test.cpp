#include "testing/program.hpp"
#include "testing/sample.hpp"

namespace pixvet {
namespace {

using namespace testing;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

class VerifyCommand : public ProgramTest {
protected:
    /// `body` may change `v`, which is then written.
    void write_kernel(const std::string& body) const {
        folder.write("my.cl", R"(
            kernel void my(read_only image2d_t src, write_only image2d_t dst) {
                const int2 p = (int2)(get_global_id(0), get_global_id(1));)" +
                                  barrier_if_sampled() + R"(
                if (any(p >= get_image_dim(dst))) return;
                float4 v = read_imagef(src, p);)" +
                                  body + "write_imagef(dst, p, v); }");
    }
};

TEST_F(VerifyCommand, SweepsAFilterOrOneUseOfItAndSavesNothingIfItPasses) {
    EXPECT_THAT(output_of({"verify", "invert"}),
                ::testing::ContainsRegex("invert: [0-9]+ runs agree with OpenCV"));
    const Json report = json_of({"verify", "invert", "erode=2:square:wrap", "--seed", "5"});
    EXPECT_THAT(keys_of(report), ElementsAre("device", "filters", "passed"));
    EXPECT_EQ(report.at("passed"), true);
    const Json& filter = report.at("filters").at(1);
    EXPECT_THAT(keys_of(filter),
                ElementsAre("failures", "findings", "name", "passed", "reference", "runs", "skipped"));
    EXPECT_EQ(filter.at("name"), "erode=2:square:wrap");
    EXPECT_GT(filter.at("runs"), 100);
    EXPECT_THAT(files(), ElementsAre("in.png"));
}

TEST_F(VerifyCommand, RunsTheWholeProductWithFull) {
    EXPECT_EQ(json_of({"verify", "invert", "--full"}).at("filters").at(0).at("runs"),
              (12 * 13 * 6 + 4) * 2 * 2);
}

TEST_F(VerifyCommand, HoldsAKernelFileToAnotherChain) {
    write_kernel("v.xyz = 1 - v.xyz;");
    EXPECT_THAT(output_of({"verify", "kernel=my.cl", "--against", "format=alpha=straight,invert"}),
                ::testing::ContainsRegex("my.cl: [0-9]+ runs agree with format=alpha=straight,invert"));
    write_kernel("v.xyz = 1 - v.zyx;");
    const Json report = json_of({"verify", "kernel=my.cl", "--against", "format=alpha=straight,invert"}, 1);
    const Json& finding = report.at("filters").at(0).at("findings").at(0);
    EXPECT_EQ(finding.at("pattern"), "channels-swapped");
    EXPECT_EQ(finding.at("size"), "1x1");
    EXPECT_THAT(finding.value("message", ""), HasSubstr("differs from the reference"));
    EXPECT_THAT(finding.value("command", ""), HasSubstr("--against format=alpha=straight,invert"));
}

TEST_F(VerifyCommand, NeedsAChainToHoldToAReference) {
    EXPECT_THAT(complaint({"verify", "--against", "null"}), HasSubstr("name the chain"));
}

TEST_F(VerifyCommand, SweepsAChainAsAWholeIfItHasItsOwnReference) {
    if (!runs_full_sweeps()) GTEST_SKIP() << "each format is a build";
    EXPECT_EQ(json_of({"verify", "hflip,hflip", "--against", "null"}).at("filters").size(), 1U);
    EXPECT_THAT(
        pixvet({"verify", "transpose", "--against", "null"}).errors,
        ::testing::ContainsRegex("'transpose' gives [0-9]+x[0-9]+ with . channels?, and its reference"));
}

TEST_F(VerifyCommand, IsNamedByARunThatHasNothingToCompare) {
    write_kernel("");
    EXPECT_THAT(complaint({"run", "in.png", "-f", "kernel=my.cl", "-o", "out.png", "--verify"}),
                AllOf(HasSubstr("nothing to compare"), HasSubstr("--against")));
}

TEST_F(VerifyCommand, RefusesAMistypedFilterBeforeItRunsAny) {
    EXPECT_THAT(complaint({"verify", "gray", "sobl"}), HasSubstr("did you mean 'sobel'?"));
}

TEST_F(VerifyCommand, NamesAndSavesANanOfAKernelFileAndSaysThatItHasNoReference) {
    write_kernel("v /= v.x;");
    const Json filter = json_of({"verify", "kernel=file=my.cl", "--save", "kept"}, 1).at("filters").at(0);
    EXPECT_EQ(filter.at("reference"), false);
    ASSERT_EQ(filter.at("findings").size(), 1U);
    const Json& finding = filter.at("findings").at(0);
    EXPECT_EQ(finding.at("pattern"), "nan");
    EXPECT_EQ(finding.at("size"), "1x1");
    ASSERT_EQ(finding.at("files").size(), 2U);
    EXPECT_THAT(files(), ::testing::IsSupersetOf(finding.at("files").get<Words>()));

    EXPECT_THAT(
        output_of({"verify", "kernel=file=my.cl"}, 1),
        AllOf(HasSubstr("has no reference"), HasSubstr("[nan]"), HasSubstr("saved in pixvet-failures/"),
              HasSubstr("reproduce: pixvet verify kernel=file=my.cl --seed 1")));
}

TEST_F(VerifyCommand, NamesAnUnwrittenPixelEvenIfItCannotSaveIt) {
    write_kernel("if (v.x == 0) return;");
    const ProcessResult result = pixvet({"verify", "kernel=file=my.cl", "--save", "in.png"});
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.output, HasSubstr("[unwritten]"));
    EXPECT_THAT(result.errors, HasSubstr("name another folder with --save"));
}

}  // namespace
}  // namespace pixvet
