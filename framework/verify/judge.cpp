#include "verify/judge.hpp"

#include <fmt/core.h>

#include <cfloat>
#include <cmath>
#include <opencv2/core.hpp>
#include <pixvet/error.hpp>

#include "graph/filter_call.hpp"
#include "image/raster.hpp"
#include "verify/mats.hpp"
#include "verify/own_reference.hpp"
#include "verify/reference_call.hpp"

namespace pixvet {
namespace {

/// write_imagef may miss the exact code value by this much (OpenCL C 8.3.1.1).
constexpr double code_value_rounding = 0.6;

double code_value(double value, Depth depth) {
    return depth == Depth::f32 ? value : std::clamp(value * white(depth), 0.0, white(depth));
}

double distance(double actual, double expected) {
    if (actual == expected || (std::isnan(actual) && std::isnan(expected))) return 0;
    return std::isnan(actual - expected) ? HUGE_VAL : std::abs(actual - expected);
}

/// How near a value is to failing, which is above 1 if it does.
double severity(const Agreement& agreement) {
    if (agreement.max_diff == 0) return 0;
    return std::isinf(agreement.max_diff) ? HUGE_VAL : agreement.max_diff / agreement.allowed;
}

/// Whether `one` is the better of the two.
bool is_milder(const Agreement& one, const Agreement& two) {
    return std::pair(severity(one), one.max_diff) < std::pair(severity(two), two.max_diff);
}

/// How far a value may be from its reference, in code values.
struct Slack {
    double arithmetic = 0;
    double rounding = 0;
    /// For an array of floats, whose scale is its own: a unit in the last place of 1. The arithmetic's share
    /// then grows with a value that is larger than 1.
    double last_place = 0;
};

Slack slack_of_array(SampleType type, double arithmetic) {
    if (!is_float(type)) return {arithmetic, code_value_rounding};
    // write_imagef may round a half towards zero (OpenCL C 8.3.2).
    const double last_place = type == SampleType::f16 ? 0x1p-10 : type == SampleType::f32 ? 0x1p-23 : 0x1p-52;
    return {arithmetic, type == SampleType::f16 ? 0x1p-24 : 0, last_place};
}

Agreement compare_row(const cv::Mat& output, const ReferenceOutput& reference, int y, Depth depth,
                      const Slack& slack) {
    const auto [arithmetic, rounding, last_place] = slack;
    cv::Mat row;
    output.row(y).convertTo(row, CV_64F);
    const int channels = row.channels();
    const auto* actual = row.ptr<double>();
    const auto* exact = reference.values.ptr<double>(y);
    const auto* gains = reference.magnification.empty() ? nullptr : reference.magnification.ptr<double>(y);
    Agreement worst{arithmetic + rounding};
    std::int64_t differing = 0;
    for (int x = 0; x < row.cols; ++x) {
        bool differs = false;
        for (int c = 0; c < channels; ++c) {
            const std::size_t i = static_cast<std::size_t>(x) * channels + c;
            const double gain = gains != nullptr ? gains[i] : 1;
            const double expected = code_value(exact[i], depth);
            const double size = last_place > 0 && std::isfinite(expected) ? std::abs(expected) : 0;
            const double allowed =
                std::isinf(gain) ? DBL_MAX
                                 : arithmetic * gain * std::max(1.0, size) + rounding + last_place * size;
            const double difference = distance(actual[i], expected);
            differs = differs || !(difference <= allowed);
            if (gains == nullptr && last_place == 0 && difference <= worst.max_diff) continue;
            const Agreement here{allowed, difference, 0, x, y, c, actual[i], expected};
            if (is_milder(worst, here) && (std::isfinite(gain) || differs)) worst = here;
        }
        differing += differs ? 1 : 0;
    }
    worst.differing_pixels = differing;
    return worst;
}

/// White, or the largest finite magnitude if that is larger.
double scale_of(const Image& image) {
    double largest = 1;
    if (image.info().depth == Depth::f32 && !image.info().array)
        for (const float value : cv::Mat_<float>(view_of(image).reshape(1)))
            if (std::isfinite(value)) largest = std::max<double>(largest, std::abs(value));
    return largest;
}

}  // namespace

struct Judge::Expected {
    Expected(FilterUse stage_use, const std::vector<const Image*>& stage_inputs) : use(std::move(stage_use)) {
        std::vector<ImageInfo> infos;
        std::vector<cv::Mat> mats;
        double largest = 1;
        for (const Image* input : stage_inputs) {
            mats.push_back(in_doubles(*input));
            inputs.push_back(*input);
            infos.push_back(input->info());
            largest = std::max(largest, scale_of(*input));
        }
        images = call_reference(use, infos, mats);
        if (use.own_reference) {
            arithmetic = use.own_reference->tolerance * largest;
            return;
        }
        const Stage stage = use.stage(infos);
        call_filter(*use.entry, "tolerance()",
                    [&] { arithmetic = use.filter().tolerance(stage).arithmetic * largest; });
    }

    bool is_for(const FilterUse& other, const std::vector<const Image*>& others) const {
        return use.entry == other.entry && use.own_reference == other.own_reference &&
               use.values == other.values && use.given == other.given &&
               std::ranges::equal(inputs, others,
                                  [](const Image& one, const Image* two) { return one == *two; });
    }

    FilterUse use;
    std::vector<Image> inputs;
    std::vector<ReferenceOutput> images;
    double arithmetic = 0;
};

Judge::Judge() = default;
Judge::~Judge() = default;

Agreement Judge::compare(const FilterUse& use, const std::vector<const Image*>& inputs, const Image& output,
                         std::size_t port) {
    if (!last_ || !last_->is_for(use, inputs)) {
        last_.reset();
        last_ = std::make_unique<Expected>(use, inputs);
    }
    const std::optional<ArrayForm>& array = output.info().array;
    const cv::Mat actual = array ? in_doubles(output) : view_of(output);
    const ReferenceOutput& expected = last_->images.at(port);
    if (expected.values.size() != actual.size() || expected.values.channels() != actual.channels())
        throw InputError(fmt::format("the output of '{}' has another shape than its reference", use.text));
    const Depth depth = array ? Depth::f32 : output.info().depth;
    // Two results that are each rounded may be a whole code value apart, which doubles hold inexactly.
    const double rounding = depth == Depth::f32                              ? 0
                            : use.own_reference && use.own_reference->rounds ? 1 + 0x1p-30
                                                                             : code_value_rounding;
    const Slack slack = array ? slack_of_array(array->type, last_->arithmetic)
                              : Slack{last_->arithmetic * white(depth), rounding};
    std::vector<Agreement> rows(actual.rows);
    cv::parallel_for_({0, actual.rows}, [&](const cv::Range& range) {
        for (int y = range.start; y < range.end; ++y)
            rows[y] = compare_row(actual, expected, y, depth, slack);
    });
    Agreement worst = *std::ranges::max_element(rows, is_milder);
    worst.differing_pixels = 0;
    if (use.own_reference) worst.against = "the reference";
    for (const Agreement& row : rows) worst.differing_pixels += row.differing_pixels;
    return worst;
}

std::vector<double> Judge::expected(std::size_t port, const ImageInfo& output) const {
    const Depth depth = output.array ? Depth::f32 : output.depth;
    const cv::Mat_<double> values = last_->images.at(port).values.reshape(1);
    std::vector<double> codes;
    codes.reserve(values.total());
    for (const double value : values) codes.push_back(code_value(value, depth));
    return codes;
}

std::string to_text(const Agreement& agreement) {
    const auto& [allowed, max_diff, pixels, x, y, channel, actual, expected, against] = agreement;
    if (agreement.passed())
        return fmt::format("agrees with {}: off by at most {:.3g}, where {:.3g} is allowed", against,
                           max_diff, allowed);
    return fmt::format(
        "differs from {} by more than {:.3g} in {} pixel{}: channel {} at ({}, {}) is {:.9g}, and should "
        "be {:.9g}",
        against, allowed, pixels, pixels == 1 ? "" : "s", channel, x, y, actual, expected);
}

}  // namespace pixvet
