#pragma once

#include <pixvet/kit.hpp>

namespace pixvet::filters {

/// The members by which a filter says how YUV is stored.
struct YuvForm {
    enum class Planes { interleaved = 0, planar = 1 };
    enum class Sampling { quarter = 0, half = 1, whole = 2 };
    enum class Matrix { bt601 = 0, bt709 = 1, bt2020 = 2 };
    enum class Range { limited = 0, full = 1 };

    explicit YuvForm(Filter* owner)
        : matrix(owner, "matrix", Matrix::bt709, {"bt601", "bt709", "bt2020"}, "The weights of luma"),
          range(owner, "range", Range::limited, {"limited", "full"},
                "In 8 bits, limited luma is from 16 to 235"),
          planes(owner, "planes", Planes::interleaved, {"interleaved", "planar"},
                 "U and V alternate in each row of the chroma, as in NV12, or V's rows follow U's"),
          sampling(owner, "sampling", Sampling::quarter, {"420", "422", "444"}, "Of the chroma"),
          bits(owner, "bits", 8, {8, 16}, "Of each code; more than 8 are stored in 16"),
          shift(owner, "shift", 0, {0, 1}, "With 1, a code is in the high bits, as in P010") {}

    Param<Matrix> matrix;
    Param<Range> range;
    Param<Planes> planes;
    Param<Sampling> sampling;
    Param<int> bits;
    Param<int> shift;

    /// The pixels that share their chroma.
    Size block(const Stage& stage) const {
        return {stage[sampling] == Sampling::whole ? 1 : 2, stage[sampling] == Sampling::quarter ? 2 : 1};
    }

    /// Of U alone.
    Size plane(const Stage& stage, Size picture) const {
        return {(picture.width - 1) / block(stage).width + 1, (picture.height - 1) / block(stage).height + 1};
    }

    bool is_planar(const Stage& stage) const { return stage[planes] == Planes::planar; }
    double top(const Stage& stage) const { return (1 << stage[bits]) - 1; }

    /// The code that a white pixel of a plane stands for.
    double codes(const Stage& stage) const {
        return stage[bits] == 8 ? 255 : 65535.0 / (stage[shift] != 0 ? 1 << (16 - stage[bits]) : 1);
    }

    /// The codes of black and of no chroma.
    cv::Vec3d zeros(const Stage& stage) const {
        return cv::Vec3d(stage[range] == Range::full ? 0 : 16, 128, 128) * (1 << (stage[bits] - 8));
    }

    /// The codes from black to white, and across all chroma.
    cv::Vec3d spans(const Stage& stage) const {
        return stage[range] == Range::full ? cv::Vec3d::all(top(stage))
                                           : cv::Vec3d(219, 224, 224) * (1 << (stage[bits] - 8));
    }

    /// The shares of red, green and blue in luma.
    cv::Vec3d shares(const Stage& stage) const {
        return std::array<cv::Vec3d, 3>{
            {{0.299, 0.587, 0.114}, {0.2126, 0.7152, 0.0722}, {0.2627, 0.678, 0.0593}}}
            .at(static_cast<int>(stage[matrix]));
    }

    /// For the kernels: from RGB to codes, less zeros().
    cv::Matx33d encoder(const Stage& stage) const {
        const cv::Vec3d y = shares(stage), u = cv::Vec3d(0, 0, 1) - y, v = cv::Vec3d(1, 0, 0) - y;
        const cv::Vec3d span = spans(stage);
        return cv::Matx33d::diag({span[0], span[1] / (2 * u[2]), span[2] / (2 * v[0])}) *
               cv::Matx33d(y[0], y[1], y[2], u[0], u[1], u[2], v[0], v[1], v[2]);
    }

    Pass& launch(Plan& plan, const Kernel& kernel) const {
        return plan.launch(kernel)
            .define("ACROSS", block(plan).width)
            .define("DOWN", block(plan).height)
            .define("IS_PLANAR", is_planar(plan) ? 1 : 0);
    }
};

inline std::array<float, 4> floats_of(double x, double y, double z, double w) {
    return {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z), static_cast<float>(w)};
}

}  // namespace pixvet::filters
