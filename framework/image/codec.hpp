#pragma once

#include <filesystem>
#include <pixvet/image.hpp>

#include "image/reader.hpp"
#include "image/writer.hpp"

namespace pixvet {

/// What load_image() would give after save_image(), which throws the same InputErrors. It writes nothing.
Image as_saved(const std::filesystem::path& path, const Image& image);

/// Whether the name is that of a common image format, which pixvet may not read.
bool has_picture_extension(const std::filesystem::path& path);

}  // namespace pixvet
