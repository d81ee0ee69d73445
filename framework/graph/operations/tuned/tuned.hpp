#pragma once

#include "graph/operations/tuned/cpu.hpp"
#include "graph/operations/tuned/gpu.hpp"

namespace pixvet::operations {

/// A family of tuned kernels, as a member of a filter whose ports are `src` and a `dst` like it.
template <class Window, class Cpu, class Gpu>
class Tuned {
public:
    explicit Tuned(Filter* owner) : cpu_(owner), gpu_(owner) {}

    /// Adds the launches for the plan's target. If the family has none for this job, it adds nothing and
    /// returns false, and the filter is left to its plain kernel.
    bool add_to(Plan& plan, Rows rows, const Window& window) const {
        if (plan.target() == Target::plain || rows.border == Border::constant) return false;
        rows.is_packed = plan.target() == Target::cpu;
        return plan.target() == Target::cpu ? cpu_.add_to(plan, rows, window)
                                            : gpu_.add_to(plan, rows, window);
    }

private:
    Cpu cpu_;
    Gpu gpu_;
};

using TunedSeparable = Tuned<WindowSum, CpuSeparable, GpuSeparable>;
using TunedMorphology = Tuned<WindowExtreme, CpuMorphology, GpuMorphology>;
using TunedMedian = Tuned<WindowMedian, CpuMedian, GpuMedian>;

}  // namespace pixvet::operations
