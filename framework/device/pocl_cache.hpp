#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

// PoCL compiles, and unpacks binaries, in a cache of its own. It has no device without one, and it trusts
// every file there, so that a damaged one ends the process.

namespace pixvet {

/// PoCL compiles a binary's kernels a second time, for each size of work-group, if it has their bitcode. This
/// leaves it the code that serves any size.
void hide_bitcode(std::string& binary);

/// Where PoCL will look, by the environment. Empty if that is a folder that all users share.
std::filesystem::path pocl_cache_folder();

/// Whether PoCL could write there, and run what it has written.
bool has_pocl_cache();

/// Failing that, sets POCL_CACHE_DIR to a private temporary folder that later runs share. Call it before PoCL
/// starts, and if possible before other threads do.
void provide_pocl_cache();

/// What PoCL keeps of the binaries that one device loads.
class PoclFiles {
public:
    PoclFiles() = default;
    PoclFiles(const PoclFiles&) = delete;
    PoclFiles& operator=(const PoclFiles&) = delete;
    /// Notes the checksums of the code that PoCL has compiled since, at the launches.
    ~PoclFiles();

    /// Puts right the damaged files that PoCL would use with this binary. Throws SystemError if it cannot.
    void mend(std::string_view binary);

private:
    std::vector<std::filesystem::path> folders_;
};

}  // namespace pixvet
