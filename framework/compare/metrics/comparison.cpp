#include <fmt/format.h>

#include <pixvet/error.hpp>

#include "compare/metrics/delta_e.hpp"
#include "compare/metrics/ssim.hpp"
#include "compare/metrics/tally.hpp"
#include "compare/metrics/thresholds.hpp"
#include "image/names.hpp"

namespace pixvet {
namespace {

void require_sense(const Thresholds& thresholds) {
    for (const Limit& limit : all_limits()) {
        const std::optional<double>& value = thresholds.*limit.value;
        if (const std::string why = value ? limit.complaint(*value) : ""; !why.empty())
            throw InputError(fmt::format("{} {}", limit.name, why));
    }
    for (const Region& region : thresholds.ignore)
        if (const std::string why = complaint_about(region); !why.empty()) throw InputError(why);
}

std::string pixels(std::int64_t count) {
    return fmt::format("{} pixel{}", count, count == 1 ? "" : "s");
}

double percent(std::int64_t count, const Metrics& metrics) {
    return 100.0 * static_cast<double>(count) / static_cast<double>(metrics.pixels);
}

std::vector<std::string> failures_of(const Tally& tally, const Thresholds& limits) {
    const Metrics& metrics = tally.metrics;
    if (metrics.pixels == 0) return {"every pixel is ignored, so nothing was compared"};
    std::vector<std::string> failures;
    if (tally.pixels_not_finite > 0)
        failures.push_back(fmt::format("a NaN or an infinity stands against another value in {}",
                                       pixels(tally.pixels_not_finite)));

    const bool counts_pixels = limits.max_diff || limits.max_percent || !has_limits(limits);
    const std::string by = limits.max_diff > 0.0 ? fmt::format(" by more than {}", *limits.max_diff) : "";
    const bool has_too_many =
        counts_pixels && percent(metrics.pixels_beyond, metrics) > limits.max_percent.value_or(0);
    if (has_too_many)
        failures.push_back(fmt::format(
            "{} differ{}{}{}", pixels(metrics.pixels_beyond), metrics.pixels_beyond == 1 ? "s" : "", by,
            limits.max_percent ? fmt::format(": {:.4g}%, where {}% are allowed",
                                             percent(metrics.pixels_beyond, metrics), *limits.max_percent)
                               : ""));
    if (tally.alpha_beyond > 0 && (has_too_many || !counts_pixels))
        failures.push_back(fmt::format("alpha has changed{} in {}", by, pixels(tally.alpha_beyond)));

    if (limits.min_psnr && !(tally.psnr_of_expected >= *limits.min_psnr))
        failures.push_back(fmt::format(
            "the PSNR is {:.4f} dB{}, below {}", tally.psnr_of_expected,
            tally.psnr_of_expected < metrics.psnr ? " by the expected image's peak" : "", *limits.min_psnr));
    if (limits.min_ssim && !(metrics.ssim >= *limits.min_ssim))
        failures.push_back(fmt::format("the SSIM is {:.8g}, below {}", metrics.ssim, *limits.min_ssim));
    if (limits.max_delta_e && !(metrics.max_delta_e <= *limits.max_delta_e))
        failures.push_back(
            fmt::format("the CIEDE2000 reaches {:.6g}, above {}", metrics.max_delta_e, *limits.max_delta_e));
    return failures;
}

std::string text_of(const std::vector<double>& pixel) {
    return fmt::format(fmt::runtime(pixel.size() == 1 ? "{:.9g}" : "({:.9g})"), fmt::join(pixel, ", "));
}

}  // namespace

Comparison compare_images(const Image& expected, const Image& actual, const Thresholds& thresholds) {
    require_sense(thresholds);
    const ImageInfo& wanted = expected.info();
    const ImageInfo& found = actual.info();
    if (wanted.size != found.size)
        return {{fmt::format("the sizes differ: {} is expected, and the actual one is {}",
                             to_string(wanted.size), to_string(found.size))}};

    const ImagePair pair(expected, actual, thresholds);
    Tally tally = tally_differences(pair, thresholds.max_diff.value_or(0));
    Metrics& metrics = tally.metrics;
    if (metrics.differing_pixels > 0) {
        metrics.ssim = mean_ssim(pair);
        const DeltaE colours = colour_differences(pair);
        metrics.max_delta_e = colours.most;
        metrics.mean_delta_e = colours.mean;
    }
    Comparison comparison{.failures = failures_of(tally, thresholds), .metrics = metrics};
    if (wanted.depth != found.depth)
        comparison.notes.push_back(
            fmt::format("the depths differ: the expected image has {} bits and the actual one {}, so they "
                        "are compared at {}, where white is {}",
                        8 * channel_bytes(wanted.depth), 8 * channel_bytes(found.depth),
                        8 * channel_bytes(pair.info().depth), white(pair.info().depth)));
    if (allows_any_float(thresholds, pair.info().depth))
        comparison.notes.push_back(float_limit_warning(thresholds));
    if (const std::int64_t ignored = std::int64_t{wanted.size.width} * wanted.size.height - metrics.pixels;
        ignored > 0)
        comparison.notes.push_back(
            fmt::format("{} {} ignored", pixels(ignored), ignored == 1 ? "is" : "are"));
    return comparison;
}

std::string to_text(const Comparison& comparison) {
    std::string text;
    for (const std::string& failure : comparison.failures) text += fmt::format("  {}\n", failure);
    for (const std::string& note : comparison.notes) text += fmt::format("  note: {}\n", note);
    if (!comparison.metrics || comparison.metrics->differing_pixels == 0) return text;
    const Metrics& m = *comparison.metrics;
    text +=
        fmt::format("  differing pixels: {} of {} ({:.3g}%), within {}x{} at ({}, {})\n", m.differing_pixels,
                    m.pixels, percent(m.differing_pixels, m), m.box.width, m.box.height, m.box.x, m.box.y);
    text += fmt::format("  difference: maximum {:.6g}, mean {:.4g}, as {}\n", m.max_diff, m.mean_diff,
                        to_string(PixelType{m.compared_as.layout, m.compared_as.depth}));
    text += fmt::format("  worst pixel: ({}, {}), expected {}, actual {}\n", m.worst.x, m.worst.y,
                        text_of(m.worst_expected), text_of(m.worst_actual));
    return text + fmt::format("  PSNR {:.2f} dB, SSIM {:.6f}, CIEDE2000 maximum {:.3g}, mean {:.3g}\n",
                              m.psnr, m.ssim, m.max_delta_e, m.mean_delta_e);
}

}  // namespace pixvet
