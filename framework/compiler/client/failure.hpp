#pragma once

#include <chrono>
#include <cstdint>
#include <pixvet/error.hpp>

#include "check/diagnostic.hpp"
#include "support/process.hpp"

namespace pixvet {

/// What one run of a helper program may take.
struct HelperLimits {
    std::chrono::seconds time{60};
    std::int64_t mebibytes = 4096;  ///< of resident memory

    /// With $PIXVET_HELPER_SECONDS and $PIXVET_HELPER_MIB. Throws InputError if one is no positive number.
    static HelperLimits of_user();

    ProcessResult run(const std::vector<std::string>& command, std::string_view input) const;
    /// Such as "more than 60 s", for a run that one of the limits ended.
    std::string excess(const ProcessResult& result) const;
};

/// A run of a compiler that gave no result.
struct CompilerAccident {
    std::string compiler;  ///< with its version
    std::string file;
    std::string options;
    std::string source;
    std::string advice;
};

/// Saves the source and the options in a new temporary file, which the failure names.
ToolFailure report_accident(const CompilerAccident& accident, const ProcessResult& result,
                            const HelperLimits& limits);

}  // namespace pixvet
