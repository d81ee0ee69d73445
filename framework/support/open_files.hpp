#pragma once

#include <filesystem>

// Paths that name a process's descriptor and not a file: /proc/PID/fd/N, to which /dev/fd/N and /dev/stdout
// lead.

namespace pixvet {

/// Whether or not the descriptor is open. A link at the path's end is not followed.
bool is_descriptor_link(const std::filesystem::path& path);

bool is_open_for_writing(const std::filesystem::path& link);

/// A new descriptor that shares the offset of one of this process's, or appends to the file of another's.
/// Negative on failure, with the cause in errno.
int share_for_writing(const std::filesystem::path& link);

}  // namespace pixvet
