#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

// The folder of a Cache. It may be one that also holds other files, which are left alone.

namespace pixvet {

/// Its folder for the journals of batches.
constexpr const char* journals_name = "batches";

/// That of Cache::of_user(); empty if the environment names none.
std::filesystem::path user_cache_folder();

/// Closes a cache that others may read, and empties one that they could write. Returns why the folder cannot
/// be trusted, such as "another user owns it"; empty if it can, or is not there.
std::string secure_cache_folder(const std::filesystem::path& folder);

/// Makes it for this user alone, if it is missing. Returns whether it is now a folder of this user's that no
/// other can write.
bool make_cache_folder(const std::filesystem::path& folder);

/// Removes the entries and journals that were used least recently, until the rest take at most `bytes`.
void trim_cache_folder(const std::filesystem::path& folder, std::int64_t bytes);

}  // namespace pixvet
