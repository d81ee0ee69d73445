#pragma once

#include <filesystem>
#include <set>

namespace pixvet {

/// The paths below the folders, at any depth, at which either has an image: by its content, or by its name.
/// Those in formats that pixvet cannot read are among them, so that they do not pass. Throws InputError.
std::set<std::filesystem::path> pictures_in_either(const std::filesystem::path& one,
                                                   const std::filesystem::path& other);

}  // namespace pixvet
