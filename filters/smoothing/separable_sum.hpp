#pragma once

#include <pixvet/kit.hpp>

#include "tuned/tuned.hpp"

namespace pixvet::filters {

/// A member of a filter whose `dst` is a separable sum of its `src`, in tuned kernels where there are any.
class SeparableSum {
public:
    explicit SeparableSum(Filter* owner)
        : plain_(owner, "smoothing/separable.cl"),
          weighed_(owner, "smoothing/separable_weighed.cl"),
          tuned_(owner) {}

    /// The counts of weights may be even too, with the extra pixel before the centre. Straight alpha weighs
    /// the colours.
    void add_to(Plan& plan, const ReadOnlyImage& src, Border border, Separable sum) const;

private:
    bool add_tuned(Plan& plan, const ImageInfo& info, Border border, const Separable& sum) const;
    void add_weighed(Plan& plan, const ReadOnlyImage& src, Border border, const Separable& sum) const;

    Kernel plain_;
    Kernel weighed_;
    TunedSeparable tuned_;
};

}  // namespace pixvet::filters
