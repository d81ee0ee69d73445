#pragma once

#include <filesystem>

#include "verify/sweep/shrink.hpp"

namespace pixvet {

struct SavedFailure {
    std::filesystem::path folder;
    std::vector<std::string> files;  ///< their names; the inputs come first, by port
};

/// Saves the inputs, the outputs and their difference in a folder below `parent`, which appears whole or not
/// at all. Its name comes from the filter's and from the content, so no other failure is replaced. Throws
/// InputError for an unusable path, and SystemError if writing fails.
SavedFailure save_failure(const std::filesystem::path& parent, const FailedTrial& failed);

}  // namespace pixvet
