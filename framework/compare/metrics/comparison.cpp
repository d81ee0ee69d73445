#include <fmt/format.h>

#include <pixvet/error.hpp>

#include "compare/metrics/allowances.hpp"
#include "compare/metrics/delta_e.hpp"
#include "compare/metrics/flip.hpp"
#include "compare/metrics/pictures.hpp"
#include "compare/metrics/ssim.hpp"
#include "compare/metrics/tally.hpp"
#include "compare/metrics/thresholds.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

std::string pixels(std::int64_t count) {
    return counted(count, "pixel");
}

double percent(std::int64_t count, const Metrics& metrics) {
    return 100.0 * static_cast<double>(count) / static_cast<double>(metrics.pixels);
}

std::vector<std::string> failures_of(const Tally& tally, const RasterInfo& info, const Thresholds& limits) {
    const Metrics& metrics = tally.metrics;
    if (metrics.pixels == 0) return {"every pixel is ignored, so nothing was compared"};
    std::vector<std::string> failures;
    if (tally.pixels_not_finite > 0)
        failures.push_back(fmt::format("a NaN or an infinity stands against another value in {}",
                                       pixels(tally.pixels_not_finite)));

    const bool counts_pixels =
        limits.max_diff || limits.max_percent || has_allowances(limits) || !has_limits(limits);
    const std::string by = has_allowances(limits)  ? " by more than is allowed"
                           : limits.max_diff > 0.0 ? fmt::format(" by more than {}", *limits.max_diff)
                                                   : "";
    const bool has_too_many =
        counts_pixels && percent(metrics.pixels_beyond, metrics) > limits.max_percent.value_or(0);
    if (has_too_many)
        failures.push_back(fmt::format(
            "{} differ{}{}{}", pixels(metrics.pixels_beyond), metrics.pixels_beyond == 1 ? "s" : "", by,
            limits.max_percent ? fmt::format(": {:.4g}%, where {}% are allowed",
                                             percent(metrics.pixels_beyond, metrics), *limits.max_percent)
                               : ""));
    if (tally.alpha_beyond > 0 && (has_too_many || !counts_pixels))
        failures.push_back(
            fmt::format("{} has changed{} in {}",
                        info.alpha == Alpha::data ? fmt::format("band {}", info.bands) : "alpha", by,
                        pixels(tally.alpha_beyond)));
    if (has_too_many && info.bands > 4)
        failures.push_back(fmt::format("that is in band{} {}", tally.bands_beyond.size() == 1 ? "" : "s",
                                       fmt::join(tally.bands_beyond, ", ")));

    if (limits.min_psnr && !(metrics.psnr >= *limits.min_psnr))
        failures.push_back(fmt::format("the PSNR is {:.4f} dB, below {}", metrics.psnr, *limits.min_psnr));
    if (limits.min_ssim && !(metrics.ssim >= *limits.min_ssim))
        failures.push_back(fmt::format("the SSIM is {:.8g}, below {}", metrics.ssim, *limits.min_ssim));
    if (limits.max_delta_e && !(metrics.max_delta_e <= *limits.max_delta_e))
        failures.push_back(
            fmt::format("the CIEDE2000 reaches {:.6g}, above {}", metrics.max_delta_e, *limits.max_delta_e));
    if (limits.max_flip && !(metrics.flip <= limits.max_flip))
        failures.push_back(
            fmt::format("the mean FLIP is {:.6g}, above {}", metrics.flip.value_or(0), *limits.max_flip));
    return failures;
}

/// With as many digits as tell the values apart.
std::string text_of(const std::vector<double>& pixel) {
    std::vector<std::string> values;
    for (const double value : pixel) {
        const bool is_short = static_cast<float>(value) == value && std::abs(value) < 1e9;
        values.push_back(is_short ? fmt::format("{:.9g}", value) : fmt::format("{}", value));
    }
    return fmt::format(fmt::runtime(pixel.size() == 1 ? "{}" : "({})"), fmt::join(values, ", "));
}

/// Bands that make no picture are each taken for gray.
void measure_appearance(const ImagePair& pair, bool is_hdr, Metrics& metrics) {
    const int bands = pair.info().bands;
    const int step = bands <= 4 ? bands : 1;
    metrics.ssim = 0;
    for (int first = 0; first < bands; first += step) {
        const ImagePair part = pair.info().is_image() ? pair : pair.bands(first, step);
        const DeltaE colours = colour_differences(part);
        const double share = static_cast<double>(step) / bands;
        metrics.ssim += share * mean_ssim(part);
        metrics.max_delta_e = std::max(metrics.max_delta_e, colours.most);
        metrics.mean_delta_e += share * colours.mean;
        if (metrics.flip) *metrics.flip += share * mean_flip(part, is_hdr);
    }
}

}  // namespace

Comparison compare_images(const Image& expected, const Image& actual, const Thresholds& thresholds) {
    return compare_rasters(Raster::view_of(expected), Raster::view_of(actual), thresholds);
}

Comparison compare_rasters(const Raster& expected, const Raster& actual, const Thresholds& thresholds) {
    require_sense(thresholds);
    const RasterInfo& wanted = expected.info();
    const RasterInfo& found = actual.info();
    if (const std::string why = why_incomparable(wanted, found); !why.empty()) return {{why}};

    const ImagePair pair(expected, actual, thresholds);
    Tally tally = tally_differences(pair, thresholds.max_diff.value_or(0));
    Metrics& metrics = tally.metrics;
    if (thresholds.max_flip) metrics.flip = 0;
    if (metrics.differing_pixels > 0) {
        const std::optional<ImagePair> visible = pair.visible();
        if (visible) metrics.psnr = tally_differences(*visible, 0).metrics.psnr;
        measure_appearance(visible ? *visible : pair, pair.info().depth() == Depth::f32, metrics);
    }
    Comparison comparison{.failures = failures_of(tally, pair.info(), thresholds), .metrics = metrics};
    if (wanted.type != found.type)
        comparison.notes.push_back(
            fmt::format("the depths differ: the expected image has {} bits and the actual one {}, so they "
                        "are compared at {}, where white is {}",
                        8 * sample_bytes(wanted.type), 8 * sample_bytes(found.type),
                        8 * sample_bytes(pair.info().type), white(pair.info().depth())));
    if (allows_any_float(thresholds, pair.info().type))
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
    text +=
        fmt::format("  difference: maximum {:.6g}, mean {:.4g}, as {}\n", m.max_diff, m.mean_diff, m.pixel);
    text += fmt::format("  worst pixel: ({}, {}), expected {}, actual {}\n", m.worst.x, m.worst.y,
                        text_of(m.worst_expected), text_of(m.worst_actual));
    return text + fmt::format("  PSNR {:.2f} dB, SSIM {:.6f}, CIEDE2000 maximum {:.3g}, mean {:.3g}{}\n",
                              m.psnr, m.ssim, m.max_delta_e, m.mean_delta_e,
                              m.flip ? fmt::format(", FLIP {:.6f}", *m.flip) : "");
}

}  // namespace pixvet
