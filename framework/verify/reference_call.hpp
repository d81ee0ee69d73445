#pragma once

#include <opencv2/core/mat.hpp>

#include "graph/chain.hpp"

namespace pixvet {

/// As a reference sees an image: CV_64F, with white at 1. An array keeps its numbers.
cv::Mat in_doubles(const Image& image);

struct ReferenceOutput {
    cv::Mat values;
    cv::Mat magnification;  ///< of the tolerance; empty if that is 1 everywhere
};

/// The reference's outputs, by port. `inputs` are as in_doubles() gives them for images like `infos`. Throws
/// as call_filter() does, and InputError for an output of the wrong size or type.
std::vector<ReferenceOutput> call_reference(const FilterUse& use, const std::vector<ImageInfo>& infos,
                                            const std::vector<cv::Mat>& inputs);

}  // namespace pixvet
