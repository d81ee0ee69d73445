#include "warp.hpp"

#include <algorithm>
#include <cmath>

namespace pixvet::filters {

Pass& bind_bilinear(Pass& pass, const ImageInfo& source) {
    return pass.bind("weighs", alpha_flag(source)).bind("black", black(source));
}

void launch_affine(Plan& plan, const Kernel& kernel, const ImageInfo& source, Size size,
                   const cv::Matx23d& to_source) {
    for (int axis = 0; axis < 2; ++axis)
        if (!(std::abs(to_source(axis, 0)) * size.width + std::abs(to_source(axis, 1)) * size.height +
                  std::abs(to_source(axis, 2)) <
              0x1p23))
            throw InputError("it would read from more than 8388608 pixels away");
    const auto column = [&](int i) {
        return Vec<std::int64_t, 2>{std::llround(to_source(0, i) * 0x1p40),
                                    std::llround(to_source(1, i) * 0x1p40)};
    };
    bind_bilinear(plan.launch(kernel), source)
        .bind("across", column(0))
        .bind("down", column(1))
        .bind("origin", column(2));
}

void warp(Reference& r, const ReadOnlyImage& src, const WriteOnlyImage& dst, Border border,
          const std::function<cv::Vec2d(int x, int y)>& to_source) {
    const cv::Mat& in = r[src];
    const int channels = in.channels(), beyond = opencv_border(border);
    const int colours = is_straight(r.info(src)) ? channels - 1 : channels;
    cv::Mat out(r.info(dst).size.height, r.info(dst).size.width, in.type());
    const auto sample = [&](cv::Vec2d from, double* sum) {
        std::fill_n(sum, channels, 0);
        for (double& part : from.val) part = part > -0x1p24 ? std::min(part, 0x1p24) : -0x1p24;
        for (int corner = 0; corner < 4; ++corner) {
            const cv::Point at(cvFloor(from[0]) + corner % 2, cvFloor(from[1]) + corner / 2);
            // cv::borderInterpolate reflects once for each period.
            const auto index = [&](int i, int size) {
                const int period = border == Border::reflect ? 2 * size : std::max(2 * size - 2, 1);
                return cv::borderInterpolate(
                    border == Border::reflect || border == Border::reflect101 ? i % period : i, size, beyond);
            };
            const int x = index(at.x, in.cols), y = index(at.y, in.rows);
            if (x < 0 || y < 0) continue;
            const auto* pixel = in.ptr<double>(y, x);
            const double weight = (1 - std::abs(at.x - from[0])) * (1 - std::abs(at.y - from[1]));
            for (int c = 0; c < channels; ++c)
                sum[c] += weight * pixel[c] * (c < colours && colours < channels ? pixel[colours] : 1);
        }
    };
    cv::parallel_for_({0, out.rows}, [&](const cv::Range& rows) {
        for (int y = rows.start; y < rows.end; ++y)
            for (int x = 0; x < out.cols; ++x) sample(to_source(x, y), out.ptr<double>(y, x));
    });
    set_from_premultiplied(r, dst, out, r.info(src).depth == Depth::f32 ? scale_of(alpha_of(in)) : 1);
}

void magnify_by_position(Reference& r, const WriteOnlyImage& dst,
                         const std::function<double(int x, int y)>& roundings) {
    // A slope is up to 2, and the tolerance has at least 11 roundings.
    cv::Mat_<double> factors(r[dst].size());
    factors.forEach([&](double& factor, const int* at) {
        factor = 1 + 2 * roundings(at[1], at[0]) / 11;
        if (std::isnan(factor)) factor = HUGE_VAL;
    });
    magnify(r, dst, repeated(factors, r[dst].channels()));
}

}  // namespace pixvet::filters
