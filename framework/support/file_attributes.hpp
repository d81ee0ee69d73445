#pragma once

#include <filesystem>

namespace pixvet {

/// Gives a new file, which only its owner can open, the owner, group, mode and extended attributes of `old`,
/// and no others. An ACL is one of those. Returns false if it cannot, and the new file then stays private.
bool copy_attributes(const std::filesystem::path& old, int descriptor);

}  // namespace pixvet
