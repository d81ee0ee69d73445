#pragma once

#include "checking/json.hpp"
#include "recorder.hpp"
#include "watch/server.hpp"

// What `watch` found, and the three ways to show it.

namespace pixvet::cli {

struct WatchResults {
    bool passed = false;
    std::string command;  ///< as a shell takes it
    watch::Ending ending;
    std::vector<watch::KernelRecord> kernels;
    bool blocks = false;
    bool guards = false;
    std::optional<RecordingResult> recording;
    std::vector<std::string> gaps;  ///< why launches may have gone unseen

    watch::LaunchCounts counts() const;
};

/// The counts, and the kernels that are not all safe.
std::string summary_of(const WatchResults& results);
/// The findings, and then the summary.
std::string text_of(const WatchResults& results);
Json json_of(const WatchResults& results);
Json sarif_of(const WatchResults& results);

}  // namespace pixvet::cli
