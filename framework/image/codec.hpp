#pragma once

#include <filesystem>
#include <pixvet/image.hpp>

#include "image/reader.hpp"
#include "image/writer.hpp"

namespace pixvet {

/// Whether the file's first header can be read.
bool is_readable(const std::filesystem::path& path);

/// Whether the name is that of a common image format, which pixvet may not read. A `.npy` file must also be
/// readable, if it is there.
bool has_picture_extension(const std::filesystem::path& path);

}  // namespace pixvet
