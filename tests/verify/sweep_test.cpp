#include "verify/sweep/sweep.hpp"

#include <gmock/gmock.h>

#include <pixvet/error.hpp>
#include <pixvet/reference.hpp>

#include "testing/chains.hpp"
#include "testing/places.hpp"
#include "verify/sweep/finding.hpp"
#include "verify/sweep/variants.hpp"

namespace pixvet {
namespace {

using namespace testing;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::vector<std::string> texts_of_variants(const std::string& use,
                                           const Registry& registry = Registry::global()) {
    std::vector<std::string> texts;
    for (const FilterUse& variant : variants_of(parse_chain(use, registry).at(0))) {
        EXPECT_EQ(parse_chain(variant.text, registry).at(0).values, variant.values) << variant.text;
        texts.push_back(variant.text);
    }
    return texts;
}

/// Copies its first input to one output and its second to the other, whatever `reference` says.
struct Pair : Filter {
    ReadOnlyImage a{this, "a"};
    ReadOnlyImage b{this, "b"};
    WriteOnlyImage first{this, "first", [this](const Stage& stage) {
                             inspect(stage.info(a));
                             return stage.info(a);
                         }};
    WriteOnlyImage second{this, "second", like(a)};
    Kernel kernel{this, "pair.cl"};
    std::function<void(const ImageInfo&)> inspect = [](const ImageInfo&) {};
    bool second_should_copy_a = false;

    void reference(Reference& r) const override {
        r[first] = r[a];
        r[second] = r[second_should_copy_a ? a : b];
    }
    Tolerance tolerance(const Stage& /*stage*/) const override { return exact; }
};

Registry registry_of(std::shared_ptr<const Filter> filter) {
    static const KernelFiles files{{"pair.cl", R"(
        kernel void pair(read_only image2d_t a, read_only image2d_t b, write_only image2d_t first,
                         write_only image2d_t second) {
            const int2 p = (int2)(get_global_id(0), get_global_id(1));
            if (any(p >= get_image_dim(first))) return;
            write_imagef(first, p, read_imagef(a, p));
            write_imagef(second, p, read_imagef(b, p));
        })"}};
    Registry registry;
    registry.add({"pair", "", std::move(filter), &files});
    return registry;
}

class Sweep : public ::testing::Test {
protected:
    Factors factors() const { return Factors(parse_chain("pair", registry_of(pair)).at(0)); }

    std::shared_ptr<Pair> pair = std::make_shared<Pair>();
};

TEST(Variants, AreTheDefaultsTheExamplesEveryChoiceAndEveryLimit) {
    EXPECT_THAT(texts_of_variants("median"),
                ElementsAre("median", "median=size=7", "median=size=5", "median=size=7:border=reflect101",
                            "median=size=7:border=reflect", "median=size=7:border=wrap",
                            "median=size=7:border=constant", "median=size=1", "median=size=31"));
}

TEST(Variants, KeepWhatTheUserGivesByNameOrByPosition) {
    EXPECT_THAT(texts_of_variants("median=3:wrap"), ElementsAre("median=3:wrap"));
    EXPECT_THAT(texts_of_variants("gaussian=2:border=wrap"),
                ElementsAre("gaussian=2:border=wrap", "gaussian=sigma=2:size=5:border=wrap",
                            "gaussian=sigma=2:size=19:border=wrap", "gaussian=sigma=2:size=1:border=wrap",
                            "gaussian=sigma=2:size=601:border=wrap"));
}

TEST(Variants, AreSpelledSoThatAChainReadsThemBack) {
    struct Awkward : Pair {
        Param<std::string> label{this, "label", "", ""};
        Param<int> side{this, "side", 3, {0, 8, true}, ""};
        Param<float> part{this, "part", 0, {0, 1 / 3.0}, ""};
    };
    EXPECT_EQ(texts_of_variants(R"(pair=label='a\:b, \\c')", registry_of(std::make_shared<Awkward>())).size(),
              4U);
}

TEST_F(Sweep, PassesAFilterWithSeveralInputsAndOutputs) {
    const SweepResult result = sweep(shared_runner(), factors());
    EXPECT_TRUE(result.passed());
    EXPECT_GE(result.runs, 12 * 12);
    EXPECT_EQ(result.skipped, 0);
}

TEST_F(Sweep, GivesThePortsDifferentInputsAndJudgesEveryOutput) {
    pair->second_should_copy_a = true;
    Factors only_noise = factors();
    only_noise.pictures = {Picture::random};
    only_noise.sizes = only_noise.negative_sizes = {{8, 8}};
    const SweepResult result = sweep(shared_runner(), only_noise);
    ASSERT_EQ(std::ssize(result.failures), result.runs);
    EXPECT_THAT(result.failures.at(0).message, HasSubstr("'second' differs"));
}

TEST_F(Sweep, InFullRunsTheWholeProductAndReportsItsProgress) {
    Factors few = factors();
    few.formats.resize(2);
    few.sizes.resize(3);
    few.pictures.resize(2);
    std::pair<std::int64_t, std::int64_t> last;
    const SweepResult result =
        sweep(shared_runner(), few, {.full = true, .progress = [&](auto done, auto total) {
                                         last = {done, total};
                                     }});
    EXPECT_EQ(result.runs, 2 * 3 * (2 * 2) * 2 * 2);
    EXPECT_EQ(last, std::pair(result.runs, result.runs));
}

TEST_F(Sweep, SkipsWhatTheFilterDeclinesAndStillCoversThePairsOfTheRest) {
    pair->inspect = [](const ImageInfo& info) {
        if (info.layout != Layout::rgb || info.depth != Depth::u8) throw InputError("it takes only rgb8");
    };
    const SweepResult result = sweep(shared_runner(), factors());
    EXPECT_TRUE(result.passed());
    EXPECT_GE(result.runs, 12 * 6) << "each size with each picture";
    EXPECT_GE(result.skipped, 11 * 12);
    EXPECT_THAT(result.why_skipped, HasSubstr("it takes only rgb8"));
}

TEST_F(Sweep, FailsIfNothingRan) {
    pair->inspect = [](const ImageInfo&) { throw InputError("never"); };
    const SweepResult result = sweep(shared_runner(), factors());
    EXPECT_EQ(result.runs, 0);
    EXPECT_FALSE(result.passed());
}

TEST_F(Sweep, StopsAtAnyOtherExceptionOfTheFilter) {
    pair->inspect = [](const ImageInfo&) { throw std::logic_error("a slip"); };
    EXPECT_THAT([&] { sweep(shared_runner(), factors()); },
                ::testing::ThrowsMessage<InputError>(HasSubstr("threw an exception")));
}

TEST_F(Sweep, ReportsARefusedLaunchAsAFailureWithNoPattern) {
    const Probe idle(kernel_with(""));
    const SweepResult result = sweep(shared_runner(), Factors(idle.chain().at(0)));
    ASSERT_EQ(std::ssize(result.failures), result.runs);
    const std::vector<SweepFinding> findings = investigate(shared_runner(), result);
    ASSERT_EQ(findings.size(), 1U);
    EXPECT_THAT(findings[0].smallest.failure.message, HasSubstr("[output-never-written]"));
    EXPECT_EQ(findings[0].pattern, std::nullopt);
}

TEST_F(Sweep, FindsANanThatOnlyNegativeColoursGive) {
    const ScratchFolder folder;
    // Black is harmless, since no comparison with a NaN is true.
    const std::string file = folder.write("share.cl", kernel_with(R"(
        if (any(p >= get_image_dim(dst))) return;
        float4 v = read_imagef(src, p);
        const float sum = v.x + v.y + v.z;
        if (v.y / sum > 0.5f) v.y = v.y / sum * sum;
        write_imagef(dst, p, v);)"));
    Factors factors(parse_chain("kernel=file=" + file).at(0));
    factors.paths = {false};
    for (const unsigned seed : {1U, 2U, 3U}) {
        const SweepResult result = sweep(shared_runner(), factors, {.seed = seed});
        ASSERT_FALSE(result.failures.empty());
        for (const SweepFailure& failure : result.failures) {
            EXPECT_EQ(failure.fault, Fault::nan);
            EXPECT_THAT(failure.point.pictures, ElementsAre(Picture::negative));
        }
    }
}

TEST_F(Sweep, FindsARowIndexThatIsCutToAByte) {
    const Probe probe(kernel_with(
        "if (all(p < get_image_dim(dst))) write_imagef(dst, p, read_imagef(src, (int2)(p.x, (uchar)p.y)));"));
    const SweepResult result = sweep(shared_runner(), Factors(probe.chain().at(0)));
    ASSERT_FALSE(result.failures.empty());
    for (const SweepFailure& failure : result.failures) EXPECT_GT(failure.point.info.size.height, 256);
}

}  // namespace
}  // namespace pixvet
