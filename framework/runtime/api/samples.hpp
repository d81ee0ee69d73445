#pragma once

#include "runtime/pipeline.hpp"

// Views whose samples are of a type that is no Depth.

namespace pixvet {

/// By output: the type that its numbers still have, if any. Throws InputError if a filter cannot take the
/// inputs'.
std::vector<std::optional<SampleType>> types_of_outputs(const Chain& chain, const Schedule& schedule,
                                                        const std::vector<std::optional<SampleType>>& inputs);

/// Runs a pipeline on ends of any type, by way of floats that it keeps for the next run.
class SampleConverter {
public:
    /// The ends have been checked. Throws as the pipeline and types_of_outputs() do, and InputError for a
    /// value that a float cannot hold.
    void run(Pipeline& pipeline, const Chain& chain, std::vector<InputEnd> inputs,
             std::vector<OutputEnd> outputs);

private:
    MutableView floats_for(std::size_t end, const ImageView& view);
    void move_exactly(Pipeline& pipeline, const ImageView& input, const std::vector<OutputEnd>& outputs);

    std::map<std::size_t, Image> floats_;  // by input, and then by output
};

}  // namespace pixvet
