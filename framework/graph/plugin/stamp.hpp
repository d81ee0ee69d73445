#pragma once

#include <cstdint>
#include <filesystem>

namespace pixvet {

/// The plugin interface that the file was built for, read without loading it. Throws InputError, with only
/// the reason, unless it is a whole plugin: the system's loader crashes on one that is cut short.
std::uint32_t stamped_interface(const std::filesystem::path& path);

}  // namespace pixvet
