#pragma once

#include <string>
#include <vector>

#include "image/rows.hpp"

namespace pixvet {

inline constexpr int usual_jpeg_quality = 95;

/// How many pixels, across and down, share their chroma.
int chroma_step(const FileSpec& spec);

/// The number of minimum coded units in a band.
unsigned restart_interval(const FileSpec& spec);

/// Codec::join for JPEG: each band becomes a restart interval, which every decoder knows. The files have the
/// same tables and one scan.
void join_jpeg_bands(Sink& sink, const FileSpec& spec, const std::vector<std::string>& bands);

}  // namespace pixvet
