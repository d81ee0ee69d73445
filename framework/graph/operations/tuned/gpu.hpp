#pragma once

// The families' sides for GPUs. Each add_to() has the contract of Tuned::add_to().

#include <pixvet/operations.hpp>
#include "graph/operations/tuned/rows.hpp"

namespace pixvet::operations {

class GpuSeparable {
public:
    explicit GpuSeparable(Filter* owner);
    bool add_to(Plan& plan, const Rows& rows, const WindowSum& filter) const;

private:
    Kernel tiles_;
    Kernel matrices_;
    Kernel box_;
};

class GpuMorphology {
public:
    explicit GpuMorphology(Filter* owner);
    bool add_to(Plan& plan, const Rows& rows, const WindowExtreme& filter) const;

private:
    Kernel tiles_;
    Kernel spread_;
};

class GpuMedian {
public:
    explicit GpuMedian(Filter* owner);
    bool add_to(Plan& plan, const Rows& rows, const WindowMedian& filter) const;

private:
    Kernel kernel_;
};

}  // namespace pixvet::operations
