#pragma once

#include "graph/chain.hpp"

namespace pixvet {

/// What the filter's inputs must be, by port, if they are given as `infos`. Throws FilterDeclined if
/// it needs one format of images with data and with opacity.
std::vector<ImageInfo> needed_inputs(const Filter& filter, std::vector<ImageInfo> infos);

/// The chain with a `format`, a `premultiply` or both before each input that needs them. `inputs` are in the
/// order of inputs_of(). Throws as FilterUse::stage() does.
Chain with_conversions(const Chain& chain, const std::vector<ImageInfo>& inputs);

/// Each of its images by label, with those of the conversions. Throws likewise.
std::map<std::string, ImageInfo> images_of(const Chain& chain, const std::vector<ImageInfo>& inputs);

}  // namespace pixvet
