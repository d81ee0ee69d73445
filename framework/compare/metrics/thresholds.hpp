#pragma once

#include <pixvet/compare.hpp>
#include <string_view>

#include "image/raster.hpp"

namespace pixvet {

/// One of the numbers of Thresholds, for the flag and the suite's key that set it.
struct Limit {
    std::string_view name;  ///< as a suite spells it
    std::optional<double> Thresholds::*value;
    double least;
    double most;
    std::string_view help;

    /// Why it cannot have that value; empty if it can.
    std::string complaint(double number) const;
};

std::span<const Limit> all_limits();

bool has_limits(const Thresholds& thresholds);

/// Whether max_diff looks as if it were meant for integers: it spans all from black to white.
bool allows_any_float(const Thresholds& thresholds, SampleType type);
std::string float_limit_warning(const Thresholds& thresholds);

/// Why the region is none; empty if it is one.
std::string complaint_about(const Region& region);

}  // namespace pixvet
