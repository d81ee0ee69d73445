#pragma once

// The families' sides for CPUs. Each add_to() has the contract of Tuned::add_to().

#include <pixvet/operations.hpp>
#include "graph/operations/tuned/rows.hpp"

namespace pixvet::operations {

class CpuSeparable {
public:
    explicit CpuSeparable(Filter* owner);
    bool add_to(Plan& plan, const Rows& rows, const WindowSum& filter) const;

private:
    bool add_average(Plan& plan, const Rows& rows, const WindowSum& filter) const;
    bool add_weighed(Plan& plan, const Rows& rows, const WindowSum& filter) const;
    bool add_box(Plan& plan, const Rows& rows, int side) const;
    bool add_slope(Plan& plan, const Rows& rows, const WindowSum& filter) const;

    Kernel average_;
    Kernel box_;
    Kernel slope_;
    Kernel weighed_;
};

class CpuMorphology {
public:
    explicit CpuMorphology(Filter* owner);
    bool add_to(Plan& plan, const Rows& rows, const WindowExtreme& filter) const;

private:
    Kernel kernel_;
};

class CpuMedian {
public:
    explicit CpuMedian(Filter* owner);
    bool add_to(Plan& plan, const Rows& rows, const WindowMedian& filter) const;

private:
    Kernel kernel_;
};

}  // namespace pixvet::operations
