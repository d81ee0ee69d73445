#pragma once

#include <filesystem>
#include <pixvet/image.hpp>

#include "image/reader.hpp"
#include "image/writer.hpp"

namespace pixvet {

/// Whether the name is that of a common image format, which pixvet may not read.
bool has_picture_extension(const std::filesystem::path& path);

}  // namespace pixvet
