#pragma once

#include <filesystem>
#include <pixvet/image.hpp>
#include <string>

namespace pixvet {

/// The first array of a NumPy file, of any shape, row by row. A boolean is 0 or 1. Throws InputError.
Value load_array(const std::filesystem::path& file);

/// The bytes of such a file.
std::string encode_array(const Value& array);

}  // namespace pixvet
