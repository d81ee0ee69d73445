#pragma once

#include <memory>
#include <pixvet/kit/meaning.hpp>

#include "graph/chain.hpp"
#include "image/reader.hpp"

// What a file says of its numbers is followed through a chain, so that an output says only what is still
// true.

namespace pixvet {

/// What is known of an image between two filters. A filter's outputs have that of its first input, with what
/// the others add.
struct detail::MeaningState {
    Metadata metadata;
    /// A colour space that a conversion has left, and the name of the encoding in which it holds again.
    std::optional<std::pair<ColourSpace, std::string>> set_aside;
};

bool only_moves_pixels(const Chain& chain);

/// For each of a chain's inputs, in the order of inputs_of(). The main one is null.
using SideInputs = std::vector<std::shared_ptr<const LoadedImage>>;

/// With `main` in its place, which may be null.
std::vector<const Image*> images_with(const SideInputs& sides, const Image* main);
std::vector<ImageInfo> infos_with(const SideInputs& sides, const ImageInfo& main);

/// Converts those whose colours the chain mixes with others to the main input's colour space. Masks and maps
/// stay as they are. Throws InputError for a profile that cannot be used.
SideInputs in_colour_space(const Chain& chain, SideInputs inputs, const ColourSpace& main);

/// For each of outputs_of(). The resolution and the annotations are those of the main input. Throws
/// InputError if a filter cannot take an input's numbers.
std::vector<Metadata> metadata_of_outputs(const Chain& chain, const SideInputs& sides, const ImageInfo& main,
                                          const Metadata& of_main);

/// The same for inputs that are no files. All three lists are in the order of inputs_of() or outputs_of().
std::vector<Metadata> metadata_of_outputs(const Chain& chain, const std::vector<ImageInfo>& inputs,
                                          const std::vector<Metadata>& of_inputs);

/// Whether one of the outputs is still to be stored in an input's type, so that no rounding was asked for.
bool keeps_type(const std::vector<Metadata>& outputs);

}  // namespace pixvet
