#include "spaces.hpp"

#include <algorithm>
#include <cmath>

namespace pixvet::filters {

namespace {

const cv::Vec3d white_point(0.950456, 1, 1.088754);
const cv::Matx33d rgb_to_xyz(0.412453, 0.357580, 0.180423, 0.212671, 0.715160, 0.072169, 0.019334, 0.119193,
                             0.950227);
const cv::Matx33d xyz_to_rgb(3.240479, -1.53715, -0.498535, -0.969256, 1.875991, 0.041556, 0.055648,
                             -0.204043, 1.057311);

// Lab as 8 bits hold it.
const cv::Vec3d lab_offset(0, 128, 128);
const cv::Vec3d lab_range(100, 255, 255);

cv::Vec3d each(const cv::Vec3d& v, double (*curve)(double)) {
    return {curve(v[0]), curve(v[1]), curve(v[2])};
}

cv::Vec3d divided(const cv::Vec3d& v, const cv::Vec3d& by) {
    return {v[0] / by[0], v[1] / by[1], v[2] / by[2]};
}

double decoded(double v) {
    return v <= 0.04045 ? v / 12.92 : std::pow((v + 0.055) / 1.055, 2.4);
}
double encoded(double v) {
    return v <= 0.0031308 ? v * 12.92 : 1.055 * std::pow(v, 1 / 2.4) - 0.055;
}
double compressed(double t) {
    return t > 0.008856 ? std::cbrt(t) : 7.787 * t + 16.0 / 116;
}
double expanded(double f) {
    return f > 0.206893 ? f * f * f : (f - 16.0 / 116) / 7.787;
}

cv::Vec3d hsv_of(const cv::Vec3d& v) {
    const auto top = static_cast<int>(std::max_element(v.val, v.val + 3) - v.val);
    const double spread = v[top] - *std::min_element(v.val, v.val + 3);
    const double degrees = spread == 0 ? 0 : 120 * top + 60 * (v[(top + 1) % 3] - v[(top + 2) % 3]) / spread;
    return {(degrees < 0 ? degrees + 360 : degrees) / 360, v[top] > 0 ? spread / v[top] : 0, v[top]};
}

cv::Vec3d rgb_of_hsv(const cv::Vec3d& hsv) {
    const double sixths = 6 * (hsv[0] - std::floor(hsv[0]));
    const double part = sixths - std::floor(sixths);
    const double v = hsv[2], p = v * (1 - hsv[1]), q = v * (1 - hsv[1] * part),
                 t = v * (1 - hsv[1] * (1 - part));
    const std::array<cv::Vec3d, 6> sectors{
        {{v, t, p}, {q, v, p}, {p, v, t}, {p, q, v}, {t, p, v}, {v, p, q}}};
    return sectors[std::isfinite(sixths) ? static_cast<int>(sixths) % 6 : 0];
}

}  // namespace

cv::Vec3d from_srgb(const cv::Vec3d& colour, Space space, double neutral) {
    if (space == Space::linear) return each(colour, decoded);
    if (space == Space::hsv) return hsv_of(colour);
    if (space == Space::lab) {
        const cv::Vec3d f = each(divided(rgb_to_xyz * each(colour, decoded), white_point), compressed);
        return divided(cv::Vec3d(116 * f[1] - 16, 500 * (f[0] - f[1]), 200 * (f[1] - f[2])) + lab_offset,
                       lab_range);
    }
    const double y = colour.dot({0.299, 0.587, 0.114});
    return space == Space::srgb
               ? colour
               : cv::Vec3d(y, 0.713 * (colour[0] - y) + neutral, 0.564 * (colour[2] - y) + neutral);
}

cv::Vec3d to_srgb(const cv::Vec3d& colour, Space space, double neutral) {
    if (space == Space::linear) return each(colour, encoded);
    if (space == Space::hsv) return rgb_of_hsv(colour);
    if (space == Space::lab) {
        const cv::Vec3d lab = colour.mul(lab_range) - lab_offset;
        const double y = (lab[0] + 16) / 116;
        return each(xyz_to_rgb * each({y + lab[1] / 500, y, y - lab[2] / 200}, expanded).mul(white_point),
                    encoded);
    }
    const cv::Matx33d mix(1, 1.403, 0, 1, -0.714, -0.344, 1, 0, 1.773);
    return space == Space::srgb ? colour : mix * (colour - cv::Vec3d(0, neutral, neutral));
}

}  // namespace pixvet::filters
