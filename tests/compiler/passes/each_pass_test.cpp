#include <gmock/gmock.h>

#include <cmath>
#include <regex>

#include "fixture.hpp"
#include "image/convert.hpp"
#include "image/noise.hpp"
#include "testing/chains.hpp"

namespace pixvet::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr ImageInfo gray_floats{{67, 23}, Layout::gray, Depth::f32};

/// The code after each pass, for the last lowered launch of a chain.
class Dumps {
public:
    explicit Dumps(const std::string& chain, const ImageInfo& input = {{67, 23}},
                   DeviceInfo::Kind kind = DeviceInfo::cpu) {
        Runner& runner = shared_runner_as(kind);
        const auto plan = plan_chain(runner, parse_chain(chain), {input}, {});
        LoweringRequest request = plan->lowered.rbegin()->second.fused.request(runner.device_info());
        request.dumps_passes = true;
        lowered = runner.analyser().lower(request);
    }

    std::vector<std::string> passes() const {
        std::vector<std::string> names;
        names.reserve(lowered.dumps.size());
        for (const PassDump& dump : lowered.dumps) names.push_back(dump.pass);
        return names;
    }

    std::string before(const std::string& pass) const { return lowered.dumps.at(place_of(pass) - 1).code; }
    std::string after(const std::string& pass) const { return lowered.dumps.at(place_of(pass)).code; }

    Lowered lowered;

private:
    std::size_t place_of(const std::string& pass) const {
        return std::ranges::find(lowered.dumps, pass, &PassDump::pass) - lowered.dumps.begin();
    }
};

std::ptrdiff_t matches_in(const std::string& code, const std::string& pattern) {
    const std::regex wanted(pattern);
    return std::distance(std::sregex_iterator(code.begin(), code.end(), wanted), std::sregex_iterator());
}

class EachPass : public ::testing::Test, protected OwnKernels {
protected:
    void SetUp() override {
        if (test_device().kind != DeviceInfo::cpu || test_device().cuts_loops)
            GTEST_SKIP() << "these need a CPU with tiles";
    }

    std::string three_taps() {
        return kernel("", R"(
            float sum = 0;
            for (int i = -1; i <= 1; ++i) sum += read_imagef(src, s, p + i).x;
            write_imagef(dst, p, sum / 3);)");
    }

    std::string with_value(const std::string& expression) {
        return kernel("", "const float4 v = read_imagef(src, p); write_imagef(dst, p, " + expression + ");");
    }
};

TEST_F(EachPass, RunsInItsOrder) {
    EXPECT_THAT(
        Dumps(three_taps()).passes(),
        ElementsAre("lower-images", "inline-exp2", "partition-borders", "make-speculable", "if-convert",
                    "tabulate", "vectorise", "lower-markers", "add-verdict", "lower-border"));
    EXPECT_THAT(Dumps("invert," + three_taps(), {{67, 23}}, DeviceInfo::gpu).passes(),
                ElementsAre("lower-images", "inline", "partition-borders", "make-speculable",
                            "unroll-and-jam", "lower-markers", "add-verdict", "lower-border"));
}

TEST_F(EachPass, LowerImagesLoadsOnlyTheChannelsThatCount) {
    const std::string code = Dumps(with_value("v.y * 0.5f")).after("lower-images");
    EXPECT_THAT(code, Not(HasSubstr("read_image")));
    EXPECT_EQ(matches_in(code, "@px.load"), 1);
}

TEST_F(EachPass, InlineLeavesOneFunctionOfTwoPointFilters) {
    const Dumps dumps(with_value("v * 0.5f") + ',' + with_value("v + 0.1f"));
    EXPECT_EQ(matches_in(dumps.before("inline"), "@px.store"), 2);
    EXPECT_EQ(matches_in(dumps.after("inline"), "@px.store"), 1);
}

TEST_F(EachPass, FoldStorageKeepsFloatsOfJustTheChannelsThatAreRead) {
    const Dumps dumps(three_taps() + ',' + three_taps());
    EXPECT_EQ(matches_in(dumps.before("fold-storage"), "@px.encode"), 2);
    // The second kernel has one tap in its loop, and no longer decodes it.
    const std::string code = dumps.after("fold-storage");
    const std::string second = code.substr(code.rfind("define "));
    EXPECT_THAT(second, Not(HasSubstr("@px.decode")));
    EXPECT_EQ(matches_in(code, "@px.store"), 2);
    EXPECT_EQ(dumps.lowered.stages.size(), 2U);
}

TEST_F(EachPass, FoldStorageFillsARingThatItsKernelNeverWrites) {
    const std::string idle =
        kernel("int mode", "if (mode == 1) write_imagef(dst, p, read_imagef(src, s, p + 1));");
    const Dumps dumps(idle + ":mode=0:partial=1," + three_taps());
    EXPECT_EQ(matches_in(dumps.before("fold-storage"), "@px.store"), 1);
    EXPECT_EQ(matches_in(dumps.after("fold-storage"), "@px.store"), 2);
}

TEST_F(EachPass, InlineExp2IsWithinTwoUlps) {
    const std::string chain = with_value("exp2(v)");
    const Dumps dumps(chain, gray_floats);
    EXPECT_THAT(dumps.before("inline-exp2"), HasSubstr("exp2"));
    EXPECT_THAT(dumps.after("inline-exp2"), Not(HasSubstr("exp2")));

    std::vector<double> in{HUGE_VAL, -HUGE_VAL, NAN, 128, 1e30, -1e30, -127, 0, -126, 127.99999, 1e-9, -1e-9};
    for (int i = 0; in.size() < 67 * 300; ++i)
        in.push_back(static_cast<float>(i % 2 == 0 ? -126 + i / 80.0 : -1 + i / 1e4));
    const Image input = from_code_values({{67, 300}, Layout::gray, Depth::f32}, in);
    const std::vector<double> out =
        code_values(run_once(shared_runner(), parse_chain(chain), {&input}, {}).at(0));
    EXPECT_THAT(std::span(out).first(8),
                ElementsAre(HUGE_VAL, 0, ::testing::IsNan(), HUGE_VAL, HUGE_VAL, 0, 0, 1));
    for (std::size_t i = 8; i < in.size(); ++i) {
        const double exact = std::exp2(double{static_cast<float>(in[i])});
        ASSERT_NEAR(out[i], exact, 2 * std::ldexp(1, std::ilogb(exact) - 23)) << in[i];
    }
}

TEST_F(EachPass, PartitionBordersUnrollsAndDropsTheClamps) {
    const Dumps dumps(three_taps());
    EXPECT_THAT(dumps.before("partition-borders"), HasSubstr("icmp"));
    EXPECT_THAT(dumps.after("partition-borders"), Not(HasSubstr("icmp")));
    EXPECT_EQ(matches_in(dumps.after("partition-borders"), "@px.load"), 3);
    EXPECT_FALSE(dumps.lowered.stages.at(0).interior.empty());
}

TEST_F(EachPass, MakeSpeculableClampsAnIndex) {
    const Dumps dumps(kernel("", R"(
        const float steps[] = {0, 0.2f, 0.7f, 1};
        write_imagef(dst, p, steps[p.x & 3] * read_imagef(src, p));)"));
    EXPECT_THAT(dumps.before("make-speculable"), Not(HasSubstr("min(uint, uint)")));
    EXPECT_THAT(dumps.after("make-speculable"), HasSubstr("min(uint, uint)"));
}

TEST_F(EachPass, IfConvertLeavesNoBranchOnAPixel) {
    const Dumps dumps(with_value("v.x > v.y ? sin(v.x) : cos(v.y)"));
    EXPECT_THAT(dumps.before("if-convert"), HasSubstr("br i1"));
    EXPECT_THAT(dumps.after("if-convert"), Not(HasSubstr("br i1")));
}

TEST_F(EachPass, TabulateGivesThreeChannelsOneTable) {
    const Dumps dumps(with_value("(float4)(powr(v.xyz, 0.7f), v.w)"));
    EXPECT_EQ(matches_in(dumps.before("tabulate"), "powr"), 3);
    EXPECT_EQ(matches_in(dumps.after("tabulate"), "powr"), 1);
    EXPECT_EQ(dumps.lowered.table_entries, 256);
}

TEST_F(EachPass, TabulateLeavesWhatIsCheapOrHasTwoSources) {
    EXPECT_EQ(Dumps(with_value("v * 0.7f + 0.1f")).lowered.table_entries, 0);
    EXPECT_EQ(Dumps(with_value("powr(v.x, v.y)")).lowered.table_entries, 0);
    EXPECT_EQ(Dumps(with_value("powr(v.x, p.y)")).lowered.table_entries, 0);
    const ImageInfo deep{{67, 23}, Layout::gray, Depth::u16};
    EXPECT_EQ(Dumps("gamma=2.2", deep).lowered.table_entries, 0);
    EXPECT_EQ(Dumps(with_value("powr(erf(v), 0.7f)"), deep).lowered.table_entries, 65536);
}

TEST_F(EachPass, VectoriseLoadsRowsOfSixteenBehindOneClamp) {
    const Dumps dumps(three_taps(), gray_floats);
    EXPECT_THAT(dumps.before("vectorise"), Not(HasSubstr("<16 x")));
    EXPECT_EQ(matches_in(dumps.after("vectorise"), "load <16 x i32>"), 3);
    EXPECT_EQ(matches_in(dumps.after("lower-markers"), "min\\(uint, uint\\)"), 2);  // and one for the store
}

TEST_F(EachPass, UnrollAndJamSharesLoads) {
    const Dumps dumps(three_taps(), gray_floats, DeviceInfo::gpu);
    const LoweredStage& block = dumps.lowered.stages.at(0);
    EXPECT_EQ(matches_in(dumps.after("unroll-and-jam"), "store <4 x i32>"), block.rows);
    EXPECT_LT(matches_in(dumps.after("unroll-and-jam"), " = load "), block.lanes * block.rows);
}

TEST_F(EachPass, LowerMarkersAndLowerBorderLeaveNone) {
    const Dumps dumps(three_taps(), {{67, 23}}, DeviceInfo::gpu);
    EXPECT_THAT(dumps.before("lower-markers"), HasSubstr("@px.encode"));
    for (const char* pass : {"lower-markers", "lower-border"})
        EXPECT_EQ(matches_in(dumps.after(pass), "@px.(load|store|encode|decode)"), 0) << pass;
}

TEST_F(EachPass, AddVerdictDeclinesAComputedPositionNearTheBorder) {
    const Dumps dumps("rotate=17");
    EXPECT_THAT(dumps.before("add-verdict"), HasSubstr("@px.require"));
    EXPECT_THAT(dumps.after("add-verdict"), Not(HasSubstr("@px.require")));
    EXPECT_THAT(dumps.after("add-verdict"), HasSubstr("ret i1 false"));
}

}  // namespace
}  // namespace pixvet::testing
