#pragma once

namespace pixvet {

/// A built-in filter with one input and one output of the same size defines this macro for each of its tuned
/// launches, if they do the same at every position, and use no pixel that its plain launches do not read. A
/// region with the plain launches' halo can then be given to them as if it were the whole image.
inline constexpr const char* stencil_macro = "PIXVET_STENCIL";

/// Such a region's corner is at a multiple of these, so that sums which pixels share are made in one order.
inline constexpr int stencil_columns = 64;
inline constexpr int stencil_rows = 16;

}  // namespace pixvet
