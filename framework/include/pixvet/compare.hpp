#pragma once

#include <cstdint>
#include <optional>
#include <pixvet/image.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace pixvet {

struct Region {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;
    bool operator==(const Region&) const = default;
};

/// How far an image may be from the expected one. Every limit that is set must hold. With none, the two must
/// be equal.
struct Thresholds {
    /// For each channel, in code values of the deeper image: 0..255, 0..65535, or absolute for floats.
    std::optional<double> max_diff;
    /// Of the pixels, which may be beyond `max_diff`, or differ at all if that is not set.
    std::optional<double> max_percent;
    // These see colours as much as alpha shows them. If only these are set, alpha must not change.
    std::optional<double> min_psnr;  ///< in decibels
    std::optional<double> min_ssim;
    std::optional<double> max_delta_e;  ///< the CIEDE2000 of the worst pixel

    std::vector<Region> ignore;
    /// Of the images' size. Pixels are ignored where it is neither black nor wholly transparent.
    std::optional<Image> mask;

    std::optional<double> max_flip{};  ///< the mean of FLIP, which is HDR-FLIP for floats
    // Each of these allows a channel's difference that `max_diff` does not.
    std::optional<double> max_relative{};   ///< as a share of the expected value
    std::optional<double> max_ulps{};       ///< in steps of the type
    std::optional<double> max_edge_diff{};  ///< as a share of the channel's range among the 3x3 pixels there
};

/// One of the numbers of Thresholds, for a flag, a key or a form that sets it.
struct PIXVET_API ThresholdDescription {
    std::string_view name;  ///< as a suite spells it
    std::optional<double> Thresholds::*value;
    double least;
    double most;
    std::string_view help;

    /// Why it cannot have that value; empty if it can.
    std::string complaint(double number) const;
};

PIXVET_API std::span<const ThresholdDescription> all_thresholds();

/// Of the pixels that are not ignored. A pixel's difference is its worst channel's, and is infinite for a NaN
/// against a number.
struct Metrics {
    ImageInfo compared_as;  ///< with the depth of the deeper image, and the channels of both
    std::string pixel;      ///< the same in words, for any file: "rgb8", or "6 bands of int16"
    int page = 1;           ///< of a file that has several; 0 for a picture that is no page
    std::int64_t pixels = 0;
    std::int64_t differing_pixels = 0;
    std::int64_t pixels_beyond = 0;  ///< Thresholds::max_diff
    double max_diff = 0;
    double mean_diff = 0;  ///< of all channels
    double psnr = 0;       ///< infinite for equal images
    double ssim = 1;
    double max_delta_e = 0;
    double mean_delta_e = 0;

    // Empty for equal images.
    Region box;    ///< around the differing pixels
    Region worst;  ///< the first pixel that differs by `max_diff`
    std::vector<double> worst_expected;
    std::vector<double> worst_actual;
    int worst_band = 0;  ///< the first that differs so there, counted from 1

    std::optional<double> flip{};  ///< its mean; only with Thresholds::max_flip, since it takes long
};

struct Comparison {
    std::vector<std::string> failures;  ///< the reasons, as phrases
    std::vector<std::string> notes;
    std::optional<Metrics> metrics;  ///< none for images of different sizes

    bool passed() const { return failures.empty(); }
};

/// Another size, and a NaN or an infinity against anything else, fail whatever the thresholds. Throws
/// InputError for a threshold that makes no sense, or a mask of another size. Any thread may call it.
PIXVET_API Comparison compare_images(const Image& expected, const Image& actual,
                                     const Thresholds& thresholds = {});

/// The same against all that a file holds, so one of several pages fails. Also throws as load_image() does.
PIXVET_API Comparison compare_images(const std::filesystem::path& expected, const Image& actual,
                                     const Thresholds& thresholds = {});

/// The reasons, notes and metrics, each on a line that begins with two blanks.
PIXVET_API std::string to_text(const Comparison& comparison);

/// With the keys that `pixvet compare --format json` has for a comparison, and `passed`.
PIXVET_API std::string to_json(const Comparison& comparison);

}  // namespace pixvet
