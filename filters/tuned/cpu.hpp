#pragma once

// The families' sides for CPUs. Each add_to() has the contract of Tuned::add_to().

#include "tuned/operations.hpp"
#include "tuned/rows.hpp"

namespace pixvet::filters {

class CpuSeparable {
public:
    explicit CpuSeparable(Filter* owner);
    bool add_to(Plan& plan, const Rows& rows, const Separable& filter) const;

private:
    bool add_average(Plan& plan, const Rows& rows, const Separable& filter) const;
    bool add_weighed(Plan& plan, const Rows& rows, const Separable& filter) const;
    bool add_box(Plan& plan, const Rows& rows, int side) const;
    bool add_slope(Plan& plan, const Rows& rows, const Separable& filter) const;

    Kernel average_;
    Kernel box_;
    Kernel slope_;
    Kernel weighed_;
};

class CpuMorphology {
public:
    explicit CpuMorphology(Filter* owner);
    bool add_to(Plan& plan, const Rows& rows, const Morphology& filter) const;

private:
    Kernel kernel_;
};

class CpuMedian {
public:
    explicit CpuMedian(Filter* owner);
    bool add_to(Plan& plan, const Rows& rows, const SquareMedian& filter) const;

private:
    Kernel kernel_;
};

}  // namespace pixvet::filters
