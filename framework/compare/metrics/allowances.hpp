#pragma once

#include <pixvet/compare.hpp>

#include "image/raster.hpp"

namespace pixvet {

/// Whether a limit is set that allows each value a difference of its own.
bool has_allowances(const Thresholds& limits);

/// For each pixel of two rasters of one form: 1 if one of those limits or max_diff allows each channel's
/// difference.
std::vector<std::uint8_t> mark_allowed(const Raster& expected, const Raster& actual, const Thresholds& limits,
                                       const std::vector<std::uint8_t>* ignored);

}  // namespace pixvet
