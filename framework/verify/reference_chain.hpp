#pragma once

#include "graph/chain.hpp"

namespace pixvet {

class Runner;

/// Throws InputError, which calls the chain by its `role`.
void require_one_output(const Chain& chain, std::string_view role);

/// The images that a chain takes, from those of another, which has these labels. Throws InputError.
std::vector<const Image*> inputs_for(const Chain& reference, const std::vector<std::string>& labels,
                                     const std::vector<const Image*>& images);

/// The one output of a chain that is a reference, with its kernels as they are written. Throws as a Pipeline
/// does, but InputError for a refusal.
Image run_as_reference(Runner& runner, const Chain& reference, const std::vector<const Image*>& inputs);

}  // namespace pixvet
