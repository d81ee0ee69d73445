#pragma once

#include "tuned/cpu.hpp"
#include "tuned/gpu.hpp"

namespace pixvet::filters {

/// A family of tuned kernels, as a member of a filter whose ports are `src` and a `dst` like it.
template <class Operation, class Cpu, class Gpu>
class Tuned {
public:
    explicit Tuned(Filter* owner) : cpu_(owner), gpu_(owner) {}

    /// Adds the launches for the plan's target. If the family has none for this job, it adds nothing and
    /// returns false, and the filter is left to its plain kernel.
    bool add_to(Plan& plan, const ImageInfo& image, Border border, const Operation& operation) const {
        if (plan.target() == Target::plain || border == Border::constant) return false;
        const Rows rows{image, border, plan.target() == Target::cpu};
        return plan.target() == Target::cpu ? cpu_.add_to(plan, rows, operation)
                                            : gpu_.add_to(plan, rows, operation);
    }

private:
    Cpu cpu_;
    Gpu gpu_;
};

using TunedSeparable = Tuned<Separable, CpuSeparable, GpuSeparable>;
using TunedMorphology = Tuned<Morphology, CpuMorphology, GpuMorphology>;
using TunedMedian = Tuned<SquareMedian, CpuMedian, GpuMedian>;

}  // namespace pixvet::filters
