#pragma once

#include "compare/metrics/pair.hpp"

namespace pixvet {

/// 8-bit RGB. Equal pixels are the expected image in dim gray, and ignored ones are hatched. Those within
/// `allowed` are blue; the others go from red to yellow at the largest difference; a NaN or an infinity is
/// magenta.
Image heat_map(const ImagePair& pair, double allowed);

}  // namespace pixvet
