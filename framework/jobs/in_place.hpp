#pragma once

#include "image/file_reader.hpp"

namespace pixvet {

/// Whether the two are one file, by any links. The input may be "-".
bool replaces(const std::string& output, const std::string& input);

/// Throws InputError, and names the loss, unless that many pages written to `path` can hold all that `file`
/// does.
void require_nothing_lost(FileReader& file, const std::string& path, std::size_t pages,
                          const WriteOptions& options);

/// Likewise if the picture that is made has fewer bands or bits.
void require_as_deep(const RasterInfo& old, const RasterInfo& made, const std::string& path);

}  // namespace pixvet
