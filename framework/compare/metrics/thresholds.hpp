#pragma once

#include <pixvet/compare.hpp>

#include "image/raster.hpp"

namespace pixvet {

bool has_limits(const Thresholds& thresholds);

/// Whether max_diff looks as if it were meant for integers: it spans all from black to white.
bool allows_any_float(const Thresholds& thresholds, SampleType type);
std::string float_limit_warning(const Thresholds& thresholds);

/// Why the region is none; empty if it is one.
std::string complaint_about(const Region& region);

/// Throws InputError for a limit or a region that makes none.
void require_sense(const Thresholds& thresholds);

}  // namespace pixvet
