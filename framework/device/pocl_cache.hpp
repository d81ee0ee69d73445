#pragma once

#include <filesystem>
#include <string>
#include <string_view>

// PoCL compiles, and unpacks binaries, in a cache of its own. It has no device without one, and it trusts
// every file there, so that a damaged one ends the process.

namespace pixvet {

/// Where PoCL will look, by the environment. Empty if that is a folder that all users share.
std::filesystem::path pocl_cache_folder();

/// Whether PoCL could write there, and run what it has written.
bool has_pocl_cache();

/// Failing that, sets POCL_CACHE_DIR to a private temporary folder that later runs share. Call it before PoCL
/// starts, and if possible before other threads do.
void provide_pocl_cache();

/// Puts right the damaged files that PoCL would take in place of this binary's. Throws SystemError if it
/// cannot.
void mend_pocl_cache(std::string_view binary);

}  // namespace pixvet
