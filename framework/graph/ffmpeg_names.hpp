#pragma once

#include "graph/chain_syntax.hpp"

// Advice for a chain that was written for FFmpeg. Each is empty if there is none.

namespace pixvet {

/// The filter that does the job of one of FFmpeg's.
std::string filter_in_place_of(const std::string& name);

/// What FFmpeg's filter of that name does otherwise.
std::string difference_from_ffmpeg(const std::string& name);

/// Throws InputError for values that this filter would take, and that make sense only to FFmpeg's.
void reject_ffmpeg_values(std::string_view chain, const FilterSyntax& syntax);

}  // namespace pixvet
