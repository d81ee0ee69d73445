#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>
#include <regex>

#include "fixture.hpp"
#include "image/convert.hpp"
#include "image/noise.hpp"
#include "testing/chains.hpp"
#include "testing/sample.hpp"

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
    EXPECT_THAT(Dumps(three_taps()).passes(),
                ElementsAre("lower-images", "inline-math", "partition-borders", "make-speculable",
                            "if-convert", "tabulate", "narrow", "prefetch", "vectorise", "lower-markers",
                            "add-verdict", "lower-border"));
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
    EXPECT_THAT(dumps.before("inline-math"), HasSubstr("exp2"));
    EXPECT_THAT(dumps.after("inline-math"), Not(HasSubstr("exp2")));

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

TEST_F(EachPass, InlineHypotIsWithinTwoUlps) {
    const std::string chain = kernel("", R"(
        write_imagef(dst, p, hypot(read_imagef(src, (int2)(p.x, 0)).x, read_imagef(src, (int2)(p.y, 0)).x));)");
    std::vector<double> sides{0, HUGE_VAL, NAN, -0x1p127, 0x1p-149, 0x1.8p-140, 0x1p40, 0x1p-40};
    while (sides.size() < 67) sides.push_back(static_cast<float>(std::pow(-19.3, std::ssize(sides) - 38)));
    const ImageInfo square{{67, 67}, Layout::gray, Depth::f32};
    const Dumps dumps(chain, square);
    EXPECT_THAT(dumps.before("inline-math"), HasSubstr("hypot"));
    EXPECT_THAT(dumps.after("inline-math"), Not(HasSubstr("hypot")));

    sides.resize(std::size_t{67} * 67);
    const Image input = from_code_values(square, sides);
    const std::vector<double> out =
        code_values(run_once(shared_runner(), parse_chain(chain), {&input}, {}).at(0));
    for (std::size_t i = 0; i < out.size(); ++i) {
        const double exact = std::hypot(sides[i % 67], sides[i / 67]);
        if (std::isfinite(exact) && exact > 0)
            ASSERT_NEAR(out[i], exact, 2 * std::ldexp(1, std::max(std::ilogb(exact), -126) - 23)) << i;
        else
            ASSERT_THAT(out[i], ::testing::NanSensitiveDoubleEq(exact)) << i;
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

TEST_F(EachPass, IfConvertMasksALoopThatEndsAtOtherTimes) {
    const Dumps dumps(kernel("", R"(
        float v = read_imagef(src, p).x;
        int steps = 0;
        for (; v > 0.01f && steps < 99; ++steps) v *= 0.9f;
        write_imagef(dst, p, steps / 99.0f);)"));
    EXPECT_THAT(dumps.before("if-convert"), Not(HasSubstr("@px.any")));
    EXPECT_EQ(matches_in(dumps.after("if-convert"), "@px.any"), 1);
    EXPECT_EQ(matches_in(dumps.after("if-convert"), "br i1"), 1);
    EXPECT_EQ(dumps.lowered.stages.at(0).lanes, 16);
}

TEST_F(EachPass, MaskedLoopsGiveWhatEachWorkItemWouldAlone) {
    const Image input = make_noise({{67, 23}, Layout::gray}, 1);
    const std::vector all_loops{
        "while (n > 1) { n = n % 2 ? 3 * n + 1 : n / 2; ++r; }",
        "int i = 0; for (; i < 40; ++i) if (i * 9 > n) break; r = AT(i);",
        "if (n % 3 == 0) for (int i = 0; i < gain; ++i) r += AT(i);",
        "if (n > 999) for (long i = 0; i < gain * 1e12f; ++i) r = r * 3 + 1; else r = n;",
        "for (int i = 0; i < gain; ++i) { for (int j = n % 5; j > 0; --j) r += j; if (r > n) break; }",
        "for (int i = n % 4; i > 0; --i) for (int j = 0; j < gain; ++j) r += i * AT(j);",
        "for (int i = 0; i < gain; ++i) { if (n % 2 == i) for (int j = 0; j < n % 7; ++j) { if (j + i "
        "== 5) "
        "goto out; r += 3; } r += 1; } r += 50; out:;",
        "for (int x = p.x - 2; x < p.x + gain; ++x) { const int v = AT(x - p.x); if (v > n) break; r += "
        "v; }",
        "do { if (n & 1) { r += 7; continue; } if (n % 6 == 2) break; r *= 2; } while ((n /= 2) > 0);",
    };
    for (const char* loops : sample_of(all_loops, 2)) {
        const std::string chain = kernel("float gain", fmt::format(R"(
            #define AT(dx) convert_int_rte(255 * read_imagef(src, s, p + (int2)(dx, 0)).x)
            uint n = AT(0), r = 0;
            {}
            write_imagef(dst, p, r % 256 / 255.0f);)",
                                                                   loops)) +
                                  ":gain=3.5";
        EXPECT_EQ(Dumps(chain, input.info()).lowered.stages.back().lanes, 16) << loops;
        EXPECT_TRUE(run_once(shared_runner(), parse_chain(chain), {&input}, {.audits_clamps = true}).at(0) ==
                    run_chain(parse_chain(chain), input, false))
            << loops;
    }
}

TEST_F(EachPass, NarrowKeepsSumsAndChoicesOfChannelsWhole) {
    for (const char* value :
         {"fabs(v - v.yzxw)", "fmax(v, v.yzxw) + v.zxyw - 1", "v.x > 0.5f ? v.y : v.z + v.y"}) {
        const Dumps dumps(with_value(value));
        EXPECT_THAT(dumps.before("narrow"), HasSubstr("@px.encode")) << value;
        EXPECT_THAT(dumps.after("narrow"), Not(HasSubstr("@px.encode"))) << value;
    }
    EXPECT_THAT(Dumps(with_value("v * v.yzxw")).after("narrow"), HasSubstr("@px.encode"));
}

TEST_F(EachPass, NarrowGivesTheExactCodeValues) {
    for (const Depth depth : {Depth::u8, Depth::u16}) {
        const Image input = make_noise({{67, 23}, Layout::rgba, depth, Alpha::data}, 1);
        const Chain chain = parse_chain(with_value("fabs(v - v.yzwx) + fmin(v.zwxy, v) - v.wxyz"));
        const std::vector<double> in = code_values(input);
        const std::vector<double> out = code_values(run_once(shared_runner(), chain, {&input}, {}).at(0));
        for (std::size_t i = 0; i < in.size(); ++i) {
            const auto v = [&](std::size_t step) { return in[i - i % 4 + (i + step) % 4]; };
            const double exact = std::abs(v(0) - v(1)) + std::min(v(2), v(0)) - v(3);
            ASSERT_EQ(out[i], std::clamp(exact, 0.0, depth == Depth::u8 ? 255.0 : 65535.0)) << i;
        }
    }
}

TEST_F(EachPass, PrefetchAsksForWhatGathersAndRingsWillNeed) {
    EXPECT_EQ(matches_in(Dumps("rotate=17").after("prefetch"), "@px.prefetch"), 2);
    EXPECT_EQ(matches_in(Dumps(three_taps() + ',' + three_taps()).after("prefetch"), "@px.prefetch"), 1);
    EXPECT_EQ(matches_in(Dumps("invert").after("prefetch"), "@px.prefetch"), 0);
}

TEST_F(EachPass, VectoriseLoadsShiftedAndMirroredRowsWhole) {
    for (const char* chain : {"crop=40:10:3:2", "pad=90:30", "hflip"})
        EXPECT_FALSE(Dumps(chain, gray_floats).lowered.gathers()) << chain;
}

TEST_F(EachPass, VectoriseShufflesNoChannelsThatAreTreatedAlike) {
    const auto shuffles = [&](const char* value) {
        return matches_in(Dumps(with_value(value), {{67, 23}, Layout::rgb}).after("vectorise"),
                          "shufflevector");
    };
    EXPECT_EQ(shuffles("v * v + 0.1f"), 0);
    for (const char* value : {"v * v.x", "v * (float4)(1, 1, 0.5f, 1)", "v * p.x", "v.zyxw"})
        EXPECT_GT(shuffles(value), 0) << value;
}

TEST_F(EachPass, AddExteriorServesAConstantBorderWithNoLoad) {
    const std::string code = Dumps("rotate=17").after("add-exterior");
    EXPECT_EQ(matches_in(code, "define "), 2);
    EXPECT_THAT(code.substr(code.rfind("define ")), Not(HasSubstr(" = load ")));
    const std::string clamped =
        kernel("int by", "write_imagef(dst, p, read_imagef(src, s, p + by));") + ":by=3";
    EXPECT_EQ(matches_in(Dumps(clamped).after("add-exterior"), "define "), 1);
}

TEST_F(EachPass, AddWideBlockMovesACacheLineOfBytesBehindOneClamp) {
    const std::string code = Dumps("invert", {{67, 23}, Layout::gray}).after("add-wide-block");
    const std::string wide = code.substr(code.rfind("define "));
    EXPECT_EQ(matches_in(wide, "store <16 x i8>"), 4);
    EXPECT_EQ(matches_in(wide, "min\\(uint, uint\\)"), 2);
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
