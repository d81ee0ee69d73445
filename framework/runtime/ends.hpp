#pragma once

#include <pixvet/engine.hpp>
#include <variant>

#include "runtime/schedule.hpp"

namespace pixvet {

/// Where a run finds an input, or leaves an output.
using InputEnd = std::variant<ImageView, DeviceView>;
using OutputEnd = std::variant<MutableView, DeviceView>;

/// Throws InputError unless the view is sound, and has the size and the format of `stored`.
void require_match(const ImageView& image, const StoredImage& stored);

/// The same for all of a schedule's ends. Returns whether they are all in the host's memory.
bool require_ends(std::span<const InputEnd> inputs, std::span<const OutputEnd> outputs,
                  const Schedule& schedule, const Device& device);

/// With regard to the view's type of sample.
std::size_t stored_row_bytes(const ImageView& view);

bool may_share_memory(const ImageView& one, const ImageView& other);

}  // namespace pixvet
