// Each mistake gives wrong pixels from a launch that is safe, and must get its own name and no other.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <opencv2/imgproc.hpp>
#include <pixvet/error.hpp>
#include <pixvet/plan.hpp>
#include <pixvet/reference.hpp>

#include "testing/chains.hpp"
#include "testing/sample.hpp"
#include "verify/sweep/finding.hpp"

namespace pixvet {
namespace {

using namespace testing;
using ::testing::ElementsAre;

enum class Job { copy, invert, tint, normalize, blur, slope, halve };

struct Planted {
    std::string name;
    Job job;
    std::string body;     ///< sets `v`, which is the pixel at `p` at first
    std::string pattern;  ///< "none" for a failure without one, and empty for a kernel that is right
};

void PrintTo(const Planted& planted, std::ostream* out) {
    *out << planted.name;
}

const std::vector<Planted> all_planted{
    {"RightTint", Job::tint, "v *= TINT;", ""},
    {"RightNormalization", Job::normalize, "v = TOTAL(v) > 0 ? v / TOTAL(v) : 0;", ""},
    {"RightBlur", Job::blur, "v = BLUR(AT);", ""},
    {"RightSlope", Job::slope, "v = 0.5f + (AT(1, 0) - AT(-1, 0)) / 2;", ""},
    {"RightHalving", Job::halve,
     "v = (AT(p.x, p.y) + AT(p.x + 1, p.y) + AT(p.x, p.y + 1) + AT(p.x + 1, p.y + 1)) / 4;", ""},

    {"BlackBeyondTheEdges", Job::blur, "v = BLUR(OR_BLACK);", "border"},
    {"MirroredEdges", Job::slope, "v = 0.5f + (AT(1, 0) - AT(p.x > 0 ? -1 : 1, 0)) / 2;", "border"},
    {"LastColumnLeftAsItIs", Job::invert, "if (p.x < size.x - 1) v = 1 - v;", "border"},

    {"PointWithoutTheHalf", Job::invert, "v = 1 - BETWEEN(0, 0);", "half-pixel"},
    {"StencilWithoutTheHalf", Job::blur, "v = BLUR(BETWEEN);", "half-pixel"},
    {"HalfOnOneAxisOnly", Job::slope, "v = 0.5f + (BETWEEN(1.5f, 0) - BETWEEN(-0.5f, 0)) / 2;", "half-pixel"},
    {"HalvingFromTheCorner", Job::halve, "v = BETWEEN(p.x, p.y);", "half-pixel"},

    {"SwappedCoordinates", Job::invert, "v = 1 - read_imagef(src, edge, p.yx);", "transposed"},
    {"SwappedOffsets", Job::slope, "v = 0.5f + (AT(0, 1) - AT(0, -1)) / 2;", "transposed"},

    {"PointSwizzle", Job::invert, "v = 1 - v.zyxw;", "channels-swapped"},
    {"StencilSwizzle", Job::blur, "v = BLUR(AT).zyxw;", "channels-swapped"},
    {"WeightsInBgrOrder", Job::tint, "v *= TINT.zyxw;", "channels-swapped"},

    {"ColoursTimes255", Job::tint, "v *= TINT; v.xyz *= 255;", "scaled-255"},
    {"WhiteTakenFor255", Job::invert, "v = 255 - v;", "scaled-255"},
    {"StencilTimes255AndClamped", Job::blur, "v = clamp(255 * BLUR(AT), 0.0f, 1.0f);", "scaled-255"},
    {"StencilOver255", Job::blur, "v = BLUR(AT) / 255;", "scaled-255"},

    {"BlackOverBlack", Job::normalize, "v /= TOTAL(v);", "nan"},
    {"WeightsThatSumToZero", Job::blur, "v = BLUR(AT); v = v * TOTAL(v) / TOTAL(v);", "nan"},

    {"BlackPixelsSkipped", Job::tint, "if (v.x == 0) return; v *= TINT;", "unwritten"},
    {"FlatAreasSkipped", Job::blur, "if (AT(-1, 0).x == AT(1, 0).x) return; v = BLUR(AT);", "unwritten"},

    {"WrongTint", Job::tint, "v *= TINT * (float4)(1, 0.9f, 1, 1);", "none"},
    {"WrongWeight", Job::blur, "v = BLUR(AT) + (AT(1, 0) - v) / 16;", "none"},
    {"BarelyWrongWeight", Job::blur, "v = BLUR(AT) * 1.00001f;", "none"},
    {"OffByAWholePixel", Job::invert, "v = 1 - AT(1, 0);", "none"},
    {"OneChannelTwice", Job::copy, "v = v.zyzw;", "none"},
    {"Times100", Job::copy, "v *= 100;", "none"},
    {"AllBlack", Job::blur, "v = 0;", "none"},
    {"AllWhite", Job::blur, "v = 1;", "none"},
};

/// One kernel holds them all, so that it is compiled once.
const KernelFiles& planted_files() {
    static const KernelFiles files = [] {
        std::string cases;
        for (std::size_t i = 0; i < all_planted.size(); ++i)
            cases += fmt::format("case {}: {} break;\n", i, all_planted[i].body);
        return KernelFiles{{"planted.cl", R"(
            constant sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
            constant sampler_t black = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
            constant sampler_t linear = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
            #define AT(x, y) read_imagef(src, edge, p + (int2)(x, y))
            #define OR_BLACK(x, y) read_imagef(src, black, p + (int2)(x, y))
            #define BETWEEN(x, y) read_imagef(src, linear, convert_float2(p) + (float2)(x, y))
            #define BLUR(READ) ((4 * READ(0, 0) + READ(-1, 0) + READ(1, 0) + READ(0, -1) + READ(0, 1)) / 8)
            #define TINT ((float4)(0.875f, 0.5f, 0.25f, 1))
            #define TOTAL(v) (v.x + v.y + v.z)
            kernel void planted(read_only image2d_t src, write_only image2d_t dst, int which) {
                const int2 p = (int2)(get_global_id(0), get_global_id(1));
                const int2 size = get_image_dim(dst);
                if (any(p >= size)) return;
                float4 v = AT(0, 0);
                switch (which) {)" + cases + R"(}
                write_imagef(dst, p, v);
            })"}};
    }();
    return files;
}

struct Subject : Filter {
    explicit Subject(std::size_t index) : which(static_cast<int>(index)), job(all_planted.at(index).job) {}

    ReadOnlyImage src{this, "src"};
    WriteOnlyImage dst{this, "dst", [this](const Stage& stage) {
                           ImageInfo info = stage.info(src);
                           if (!has_colour(info.layout)) throw InputError("it takes only colour");
                           if (only_bytes && info.depth != Depth::u8)
                               throw InputError("it takes only 8 bits");
                           if (job == Job::halve) info.size = {info.size.width / 2, info.size.height / 2};
                           return info;
                       }};
    Kernel kernel{this, "planted.cl"};
    int which;
    Job job;
    bool only_bytes = false;
    bool divides_by_zero = false;

    void plan(Plan& plan) const override { plan.launch(kernel).bind("which", which); }

    void reference(Reference& r) const override {
        const cv::Mat& in = r[src];
        cv::Mat& out = r[dst];
        const auto stencil = [&](const cv::Matx33d& weights, double offset) {
            cv::filter2D(in, out, -1, weights, {-1, -1}, offset, cv::BORDER_REPLICATE);
        };
        switch (job) {
            case Job::copy: return in.copyTo(out);
            case Job::invert: return cv::subtract(cv::Scalar::all(1), in, out);
            case Job::tint: return cv::multiply(in, cv::Scalar(0.875, 0.5, 0.25, 1), out);
            case Job::normalize: return normalize(in, out);
            case Job::blur: return stencil(cv::Matx33d(0, 1, 0, 1, 4, 1, 0, 1, 0) / 8.0, 0);
            case Job::slope: return stencil({0, 0, 0, -0.5, 0, 0.5, 0, 0, 0}, 0.5);
            case Job::halve:
                const cv::Size half = in.size() / 2;
                return cv::resize(in({{}, half * 2}), out, half, 0, 0, cv::INTER_AREA);
        }
    }

    void normalize(const cv::Mat& in, cv::Mat& out) const {
        out = in.clone();
        for (int i = 0; i < in.rows * in.cols; ++i) {
            double* pixel = out.ptr<double>(i / in.cols, i % in.cols);
            const double total = pixel[0] + pixel[1] + pixel[2];
            for (int c = 0; c < in.channels(); ++c)
                pixel[c] = total > 0 || divides_by_zero ? pixel[c] / total : 0;
        }
    }

    Tolerance tolerance(const Stage& /*stage*/) const override { return roundings(8); }
};

std::shared_ptr<Subject> subject_named(const std::string& name) {
    return std::make_shared<Subject>(std::ranges::find(all_planted, name, &Planted::name) -
                                     all_planted.begin());
}

Factors factors_of(const std::shared_ptr<Subject>& subject) {
    Registry registry;
    registry.add({"planted", "", subject, &planted_files()});
    Factors factors(parse_chain("planted", registry).at(0));
    // Alpha over the colours' total has no bound, and so no tolerance.
    std::erase_if(factors.formats, [&](PixelType type) {
        return !has_colour(type.layout) || (subject->job == Job::normalize && has_alpha(type.layout));
    });
    // Nor has a colour over a total that cancels.
    if (subject->job == Job::normalize) factors.negative_sizes.clear();
    return factors;
}

std::vector<SweepFinding> findings_of(const Factors& factors) {
    const SweepResult result = sweep(shared_runner(), factors);
    EXPECT_GT(result.runs, 0);
    return investigate(shared_runner(), result);
}

std::vector<std::string> patterns_of(const Factors& factors) {
    std::vector<std::string> names;
    for (const SweepFinding& finding : findings_of(factors)) {
        const Failure& failure = finding.smallest.failure;
        EXPECT_NE(failure.fault, Fault::refused) << failure.message;
        names.emplace_back(finding.pattern ? name_of(*finding.pattern) : "none");
    }
    return names;
}

class PlantedMistake : public ::testing::TestWithParam<Planted> {};
INSTANTIATE_TEST_SUITE_P(, PlantedMistake,
                         ::testing::ValuesIn(sample_of<Planted>({all_planted.begin(), all_planted.end()}, 6)),
                         ::testing::PrintToStringParamName());

TEST_P(PlantedMistake, GetsItsOwnPatternAndNoOther) {
    const std::string& pattern = GetParam().pattern;
    EXPECT_EQ(patterns_of(factors_of(subject_named(GetParam().name))),
              std::vector(pattern.empty() ? 0 : 1, pattern));
}

TEST(Patterns, AreToldApartInSpiteOfSaturationAt8Bits) {
    for (const char* name : sample_of<const char*>(
             {"BlackBeyondTheEdges", "StencilWithoutTheHalf", "SwappedOffsets", "StencilSwizzle",
              "ColoursTimes255", "StencilOver255", "Times100", "AllBlack", "AllWhite"},
             4)) {
        const std::shared_ptr<Subject> subject = subject_named(name);
        subject->only_bytes = true;
        Factors factors = factors_of(subject);
        factors.formats = {{Layout::rgb, Depth::u8}};
        EXPECT_THAT(patterns_of(factors), ElementsAre(all_planted[subject->which].pattern)) << name;
    }
}

TEST(Patterns, ANanThat8BitsHideIsShownInFloats) {
    Factors factors = factors_of(subject_named("BlackOverBlack"));
    factors.formats = {{Layout::rgb, Depth::u8}};
    const std::vector<SweepFinding> findings = findings_of(factors);
    ASSERT_EQ(findings.size(), 1U);
    EXPECT_EQ(findings[0].pattern, Pattern::nan);
    EXPECT_EQ(findings[0].smallest.trial.inputs.at(0), Image({{1, 1}, Layout::rgb, Depth::f32}));
}

TEST(Patterns, ANanIsReportedEvenIfTheReferenceHasItToo) {
    const std::shared_ptr<Subject> subject = subject_named("BlackOverBlack");
    subject->divides_by_zero = true;
    const std::vector<SweepFinding> findings = findings_of(factors_of(subject));
    ASSERT_EQ(findings.size(), 1U);
    EXPECT_THAT(findings[0].smallest.failure.message,
                ::testing::EndsWith("is NaN, as it is in the reference"));
}

TEST(Patterns, AnAssumedWorkGroupSizeIsNamed) {
    const Probe probe(kernel_with(R"(
        if (any(p >= get_image_dim(dst))) return;
        const int x = min((int)(get_group_id(0) * 16 + get_local_id(0)), get_image_width(src) - 1);
        write_imagef(dst, p, read_imagef(src, (int2)(x, p.y)));)"));
    Factors factors(probe.chain().at(0));
    factors.sizes = {{1, 1}, {192, 40}};
    EXPECT_THAT(patterns_of(factors), ElementsAre("work-group-size"));
}

TEST(Shrinking, EndsAtTheSmallestInputThatFails) {
    const auto smallest = [](const std::string& name) {
        Factors factors = factors_of(subject_named(name));
        factors.sizes = {{129, 15}};
        factors.formats = {{Layout::rgb, Depth::u16}};
        return to_string(findings_of(factors).at(0).smallest.trial.info());
    };
    EXPECT_EQ(smallest("PointSwizzle"), "1x1 rgb8");
    EXPECT_EQ(smallest("OffByAWholePixel"), "2x1 rgb8");
}

}  // namespace
}  // namespace pixvet
