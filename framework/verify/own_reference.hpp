#pragma once

#include <opencv2/core/mat.hpp>
#include <pixvet/verify.hpp>

#include "graph/chain.hpp"

namespace pixvet {

class Runner;

/// A chain or a function that the user holds a chain to, in place of its filters' references.
struct OwnReference {
    std::string text;
    Chain subject;  ///< its first filter reads all its inputs
    ReferenceFunction compute;
    /// It gets the subject's own inputs and rounds its result, as a chain does. Else it gets floats.
    bool rounds = false;
    double tolerance = 0;  ///< as Tolerance::arithmetic

    /// Takes and gives images as in_doubles() does. Throws InputError unless they are like the subject's.
    std::vector<cv::Mat> operator()(const std::vector<ImageInfo>& infos,
                                    const std::vector<cv::Mat>& inputs) const;
};

/// The use that stands for the chain in a sweep, with the reference that the options name. The runner must
/// outlive it. Throws InputError.
FilterUse with_own_reference(const std::string& chain, const VerifyOptions& options, Runner& runner);

}  // namespace pixvet
