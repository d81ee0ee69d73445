#pragma once

#include <pixvet/plan.hpp>

namespace pixvet::filters {

/// How each place on one axis of a result weighs the source's.
class Taps {
public:
    /// `add(place, weight)`, for a place inside the source, which may come several times.
    using Add = std::function<void(int, double)>;

    Taps() = default;

    /// Calls `describe` for each of the result's places, and makes the weights of each add up to 1.
    Taps(int results, const std::function<void(int result, const Add& add)>& describe);

    int count = 1;    ///< of the source's places for each; a few may have no weight
    double gain = 1;  ///< the largest sum of the weights' magnitudes
    std::vector<int> first;
    std::vector<float> weights;  ///< the first of each result, then the second, and so on
};

/// A member of a filter whose `dst` is a separable resampling of its `src`.
class Resampler {
public:
    explicit Resampler(Filter* owner)
        : kernel_(owner, "geometry/resample.cl"),
          add_parts_(owner, "geometry/add_parts.cl"),
          for_cpus_(owner, "tuned/cpu_resample.cl"),
          for_gpus_(owner, "tuned/gpu_resample.cl") {}

    /// Pixels are weighed by alpha if it `mixes_alpha`.
    void add_to(Plan& plan, const ImageInfo& source, const Taps& across, const Taps& down,
                bool mixes_alpha) const;

    /// On each axis: the weights, their products, and an addition for each tap but the first. Alpha adds a
    /// product, a reciprocal of 2.5 ulps, and another product.
    static Tolerance tolerance(const ImageInfo& source, const Taps& across, const Taps& down) {
        return roundings(across.gain * down.gain *
                         (across.count + down.count + 2 + (has_alpha(source.layout) ? 7 : 0)));
    }

private:
    void add_in_parts(Plan& plan, const ImageInfo& source, const Taps& across, const Taps& down,
                      int alpha) const;

    Kernel kernel_;
    Kernel add_parts_;
    Kernel for_cpus_;
    Kernel for_gpus_;
};

}  // namespace pixvet::filters
