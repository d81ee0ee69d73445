#pragma once

#include "image/file_reader.hpp"

namespace pixvet {

/// Whether the two are one file, by any links. The input may be "-".
bool replaces(const std::string& output, const std::string& input);

/// Throws InputError, and names the loss, unless that many pages written to `path` can hold all that `file`
/// does.
void require_nothing_lost(FileReader& file, const std::string& path, std::size_t pages,
                          const WriteOptions& options);

}  // namespace pixvet
