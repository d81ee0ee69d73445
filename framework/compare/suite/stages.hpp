#pragma once

#include "compare/report/result.hpp"
#include "compare/suite/limits.hpp"
#include "runtime/pipeline.hpp"

// These find the first stage that diverges. They leave in `images` the two that `result.comparison` is of.

namespace pixvet {

/// Each stage is compared with its reference on its real input: by the thresholds, or by the filter's own
/// tolerance if they set no limit. Throws InputError if a stage has no reference.
void hold_to_opencv(Pipeline& pipeline, const std::vector<const Image*>& inputs, const CaseLimits& limits,
                    CaseResult& result, CaseImages& images);

/// The chain's outputs decide. `model` is the same chain on the other device.
void hold_to_device(Pipeline& pipeline, Pipeline& model, const std::vector<const Image*>& inputs,
                    const CaseLimits& limits, CaseResult& result, CaseImages& images);

}  // namespace pixvet
