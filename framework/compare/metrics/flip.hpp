#pragma once

#include "compare/metrics/pair.hpp"

namespace pixvet {

/// The mean of FLIP (Andersson and others, 2020) over the compared pixels of two images, whose alpha is
/// ignored. They are sRGB, or if `is_hdr` linear light, whose error is the worst over a series of exposures
/// (2021).
double mean_flip(const ImagePair& pair, bool is_hdr);

}  // namespace pixvet
