#pragma once

#include <pixvet/compare.hpp>

#include "image/raster.hpp"

namespace pixvet {

/// One case of a suite, or one pair of files.
struct CaseResult {
    /// `failed`: the images differ, or one is missing. `error`: a launch was refused, or a file or the device
    /// could not be used.
    enum Outcome { failed, error, updated, passed };

    std::string name;
    Outcome outcome = passed;
    std::string message;  ///< what went wrong besides the comparison, perhaps on several lines
    Comparison comparison;
    std::string
        stage;  ///< the first that diverges from OpenCV or the other device; the comparison may be its own
    std::string chain;
    std::string input;
    std::string expected;  ///< a file, "OpenCV" or a device
    std::string actual;    ///< a file, or empty for a chain's output
    std::string accept;    ///< the shell command that accepts the change, if any does
    double seconds = 0;

    bool is_bad() const { return outcome == failed || outcome == error; }
};

/// "failed", "error", "updated" or "passed".
std::string_view to_string(CaseResult::Outcome outcome);

/// What a case compared. Either may be absent, and they may differ in size.
struct CaseImages {
    std::optional<Raster> expected;
    std::optional<Raster> actual;
    Thresholds thresholds;
};

/// A whole run. All its texts are users' own, and may hold any bytes.
struct RunResult {
    std::string title;   ///< the suite's file, or the two that were compared
    std::string device;  ///< these three are empty if nothing ran on one
    std::string platform;
    std::string driver;
    std::string accept;  ///< the command that accepts every change, if any does
    std::vector<CaseResult> cases;

    std::size_t count(CaseResult::Outcome outcome) const;
};

}  // namespace pixvet
