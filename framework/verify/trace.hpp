#pragma once

#include <optional>

#include "runtime/pipeline.hpp"
#include "verify/sweep/shrink.hpp"

namespace pixvet {

/// The part of a stage's images that lies around its worst pixel.
struct FailedPart {
    std::string corner;  ///< such as "(512, 0)"; empty if it is the whole
    FailedTrial failed;
};

struct StageTrace {
    std::vector<double> milliseconds;    ///< of each of its steps
    std::optional<Agreement> agreement;  ///< of its worst output, if there is a judge and a reference
    std::optional<FailedPart> failed;
};

/// For a chain of this one use, which in its own may have read one image at two ports.
FilterUse with_own_labels(FilterUse use);

/// Gets a stage's index, and its inputs and outputs by port.
using StageVisitor =
    std::function<void(std::size_t, const std::vector<const Image*>&, const std::vector<Image>&)>;

/// Uploads the inputs, and runs the pipeline one stage at a time. Returns the milliseconds of each stage's
/// steps. Without a visitor, it downloads nothing.
std::vector<std::vector<double>> step_through(Pipeline& pipeline, const std::vector<const Image*>& inputs,
                                              const StageVisitor& visit);

/// Steps through. With a judge, each stage is compared with its reference on that stage's real input, so that
/// errors do not add up along the chain.
///
/// A chain in tiles never has a whole stage, so each is run as a chain of its own, and there are no times.
std::vector<StageTrace> trace_run(Pipeline& pipeline, const std::vector<const Image*>& inputs, Judge* judge,
                                  const StageVisitor& visit = {});

}  // namespace pixvet
