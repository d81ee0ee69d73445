#pragma once

#include <filesystem>

#include "watch/watched_kernel.hpp"

namespace pixvet::cli {

/// Saves a launch's sources in a folder of their own below `within`, with a script `check` that shows its
/// `faults` again. Returns the script's path.
std::filesystem::path capture(const std::filesystem::path& within, const watch::WatchedKernel& kernel,
                              const Launch& launch, const std::vector<Diagnostic>& faults,
                              Analyser& analyser);

}  // namespace pixvet::cli
