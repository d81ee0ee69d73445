#pragma once

#include "graph/chain.hpp"

namespace pixvet {

/// What the filter's inputs must be, by port, if they are given as `infos`.
std::vector<ImageInfo> needed_inputs(const Filter& filter, std::vector<ImageInfo> infos);

/// The chain with a `format` before each input that needs one. `inputs` are in the order of inputs_of().
/// Throws as FilterUse::stage() does.
Chain with_conversions(const Chain& chain, const std::vector<ImageInfo>& inputs);

/// Each of its images by label, with those of the conversions. Throws likewise.
std::map<std::string, ImageInfo> images_of(const Chain& chain, const std::vector<ImageInfo>& inputs);

}  // namespace pixvet
