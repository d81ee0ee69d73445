#include "compare/metrics/flip.hpp"

#include <cfloat>
#include <numeric>
#include <opencv2/imgproc.hpp>

#include "support/bands.hpp"

namespace pixvet {
namespace {

/// A screen of 3840 pixels and 0.7 m, seen from 0.7 m.
constexpr double pixels_per_degree = 3840 * CV_PI / 180;
/// Three deviations of the widest Gaussian of the contrast sensitivity, and of the features'.
constexpr int colour_radius = 10;
constexpr int feature_radius = 9;

using Plane = cv::Mat_<float>;
using Colours = cv::Mat_<cv::Vec3f>;

/// From linear sRGB to XYZ, as shares of white's.
cv::Matx33f to_relative_xyz() {
    const cv::Matx33f xyz(0.412386F, 0.357591F, 0.180451F, 0.212637F, 0.715183F, 0.072180F, 0.019331F,
                          0.119197F, 0.950373F);
    const cv::Vec3f white = xyz * cv::Vec3f::all(1);
    return cv::Matx33f::diag({1 / white[0], 1 / white[1], 1 / white[2]}) * xyz;
}

/// To Y and the two opponents of YCxCz. Their scales would cancel.
cv::Matx33f to_opponents() {
    return cv::Matx33f(0, 1, 0, 1, -1, 0, 0, 1, -1) * to_relative_xyz();
}

/// L*a*b*, whose chroma fades with the lightness, by the Hunt effect.
cv::Vec3f hunt_lab(const cv::Vec3f& rgb) {
    static const cv::Matx33f matrix = to_relative_xyz();
    cv::Vec3f f = matrix * rgb;
    for (float& v : f.val) v = v > 216.0F / 24389 ? cv::cubeRoot(v) : v * (841.0F / 108) + 4.0F / 29;
    const float lightness = 116 * f[1] - 16;
    return {lightness, 5 * lightness * (f[0] - f[1]), 2 * lightness * (f[1] - f[2])};
}

/// HyAB, compressed.
float colour_distance(const cv::Vec3f& one, const cv::Vec3f& other) {
    const cv::Vec3f d = one - other;
    return std::pow(std::abs(d[0]) + std::sqrt(d[1] * d[1] + d[2] * d[2]), 0.7F);
}

Plane filtered(const Plane& plane, const cv::Mat& across, const cv::Mat& down) {
    Plane result;
    cv::sepFilter2D(plane, result, -1, across, down, {-1, -1}, 0, cv::BORDER_REPLICATE);
    return result;
}

/// By a sum of Gaussians, each an `a` and a `b` of the contrast sensitivity.
Plane as_seen(const Plane& plane, const std::vector<cv::Vec2d>& gaussians) {
    Plane sum = Plane::zeros(plane.size());
    double total = 0;
    for (const cv::Vec2d& gaussian : gaussians) {
        Plane taps(2 * colour_radius + 1, 1);
        for (int i = 0; i < taps.rows; ++i)
            taps(i) = static_cast<float>(
                std::exp(-std::pow(CV_PI * (i - colour_radius) / pixels_per_degree, 2) / gaussian[1]));
        const double weight = gaussian[0] * std::sqrt(CV_PI / gaussian[1]);
        cv::scaleAdd(filtered(plane, taps, taps), weight, sum, sum);
        total += weight * std::pow(cv::sum(taps)[0], 2);
    }
    return sum / total;
}

/// The strength of a Gaussian's first or second derivative, whose weights of each sign add up to 1.
Plane feature_strength(const Plane& luminance, int order) {
    constexpr double deviation = 0.5 * 0.082 * pixels_per_degree;
    const Plane bell = cv::getGaussianKernel(2 * feature_radius + 1, deviation, CV_32F);
    Plane taps = bell.clone();
    for (int i = 0; i < taps.rows; ++i) {
        const double x = (i - feature_radius) / deviation;
        taps(i) *= static_cast<float>(order == 1 ? -x : x * x - 1);
    }
    const Plane positive = cv::max(taps, 0);
    const Plane negative = cv::max(-taps, 0);
    taps = positive / cv::sum(positive)[0] - negative / cv::sum(negative)[0];
    Plane strength;
    cv::magnitude(filtered(luminance, taps, bell), filtered(luminance, bell, taps), strength);
    return strength;
}

/// What the eye makes of some linear RGB.
struct Percept {
    explicit Percept(const Colours& light) {
        cv::Mat opponents;
        cv::transform(light, opponents, to_opponents());
        std::vector<cv::Mat> planes;
        cv::split(opponents, planes);
        edges = feature_strength(planes[0], 1);
        points = feature_strength(planes[0], 2);
        planes = {as_seen(planes[0], {{1, 0.0047}}), as_seen(planes[1], {{1, 0.0053}}),
                  as_seen(planes[2], {{34.1, 0.04}, {13.5, 0.025}})};
        cv::merge(planes, opponents);
        cv::transform(opponents, colours, to_opponents().inv());
        for (float& value : Plane(colours.reshape(1))) value = std::clamp(value, 0.0F, 1.0F);
    }

    Colours colours;
    Plane edges;
    Plane points;
};

float flip_at(const Percept& one, const Percept& other, cv::Point at) {
    static const float most = colour_distance(hunt_lab({0, 1, 0}), hunt_lab({0, 0, 1}));
    const float share = colour_distance(hunt_lab(one.colours(at)), hunt_lab(other.colours(at))) / most;
    const float colour = share < 0.4F ? share * (0.95F / 0.4F) : 0.95F + (share - 0.4F) * (0.05F / 0.6F);
    const float features =
        std::max(std::abs(one.edges(at) - other.edges(at)), std::abs(one.points(at) - other.points(at)));
    return std::pow(colour, 1 - std::sqrt(features * std::sqrt(0.5F)));
}

/// Fractions of white, with gray in all three channels and no NaN.
Colours rows_as_rgb(const Raster& raster, int top, int bottom) {
    const RasterInfo& info = raster.info();
    const auto scale = static_cast<float>(1 / white(info.depth()));
    Colours rows(bottom - top, info.size.width);
    with_pixel_type(info, [&]<class T>(T, auto channels) {
        for (int y = top; y < bottom; ++y) {
            const T* pixel = samples<T>(raster, y);
            for (int x = 0; x < rows.cols; ++x, pixel += channels)
                for (int c = 0; c < 3; ++c)
                    rows(y - top, x)[c] = scale * static_cast<float>(pixel[channels >= 3 ? c : 0]);
        }
    });
    cv::patchNaNs(rows);
    return rows;
}

bool has_negative(const Colours& rows) {
    return cv::countNonZero(rows.reshape(1) < 0) > 0;
}

/// The light on a screen: that of sRGB, or of an exposure's factor and Narkowicz's fit of ACES.
Colours on_screen(const Colours& rows, std::optional<double> exposure) {
    Colours light = rows.clone();
    for (float& value : Plane(light.reshape(1))) {
        const double x = exposure ? std::clamp(0.6 * *exposure * value, 0.0, 1e6) : 0;
        value = std::min(exposure ? static_cast<float>(x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14))
                         : value <= 0.04045F ? value / 12.92F
                                             : std::pow((value + 0.055F) / 1.055F, 2.4F),
                         1.0F);
    }
    return light;
}

/// About a stop apart, from the one that maps the greatest luminance to 0.85, to the one that maps the median
/// there.
std::vector<std::optional<double>> exposures_for(const Raster& expected) {
    constexpr double a = 2.51 - 0.85 * 2.43;
    constexpr double b = 0.03 - 0.85 * 0.59;
    const double target = (std::sqrt(b * b + 4 * a * 0.85 * 0.14) - b) / (2 * a) / 0.6;
    std::vector<float> luminances;
    for (int y = 0; y < expected.info().size.height; ++y)
        for (const cv::Vec3f& rgb : rows_as_rgb(expected, y, y + 1))
            if (const float luminance = rgb.dot({0.2126F, 0.7152F, 0.0722F}); std::isfinite(luminance))
                luminances.push_back(std::abs(luminance));
    if (luminances.empty()) return {1.0};
    const auto middle = luminances.begin() + std::ssize(luminances) / 2;
    std::ranges::nth_element(luminances, middle);
    const double first = std::log2(target / std::max(std::ranges::max(luminances), FLT_EPSILON));
    const double stops = std::log2(target / std::max(*middle, FLT_EPSILON)) - first;
    std::vector<std::optional<double>> factors(std::max(2, cvCeil(stops)));
    for (int i = 0; i < std::ssize(factors); ++i)
        factors[i] = std::exp2(first + stops * i / static_cast<double>(factors.size() - 1));
    return factors;
}

}  // namespace

double mean_flip(const ImagePair& pair, bool is_hdr) {
    const auto exposures = is_hdr ? exposures_for(pair.expected()) : std::vector<std::optional<double>>(1);
    const int height = pair.info().size.height;
    const std::vector<double> sums = map_bands(height, [&](int top, int bottom) {
        const int first = std::max(top - colour_radius, 0);
        const int end = std::min(bottom + colour_radius, height);
        int same = first;
        while (same < end && pair.has_same_row(same)) ++same;
        if (same == end) return 0.0;
        const Colours expected = rows_as_rgb(pair.expected(), first, end);
        const Colours actual = rows_as_rgb(pair.actual(), first, end);
        Plane worst = Plane::zeros(expected.size());
        // No light is negative, so those values are looked at apart, or they would all be black.
        std::vector signed_exposures = exposures;
        if (has_negative(expected) || has_negative(actual))
            for (const std::optional<double> exposure : exposures)
                signed_exposures.emplace_back(-exposure.value_or(1));
        for (const std::optional<double> exposure : signed_exposures) {
            const Percept one(on_screen(expected, exposure));
            const Percept other(on_screen(actual, exposure));
            for (cv::Point at(0, top - first); at.y < bottom - first; ++at.y)
                for (at.x = 0; at.x < worst.cols; ++at.x)
                    if (!pair.is_ignored(at.x, first + at.y))
                        worst(at) = std::max(worst(at), flip_at(one, other, at));
        }
        return cv::sum(worst)[0];
    });
    return std::accumulate(sums.begin(), sums.end(), 0.0) / static_cast<double>(pair.compared_pixels());
}

}  // namespace pixvet
