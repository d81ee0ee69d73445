#pragma once

#include <cstdint>
#include <exception>
#include <filesystem>
#include <functional>
#include <optional>
#include <pixvet/engine.hpp>
#include <pixvet/listener.hpp>
#include <string>
#include <vector>

// `pixvet verify`: compares filters with their references over awkward sizes, formats and parameters. See
// docs/verify.md.

namespace pixvet {

/// Gets a chain's inputs as floats with white at 1, in the order of its first filter's ports, and gives its
/// outputs in their order, at any depth. An array's numbers are taken as they are. What it throws ends the
/// sweep.
using ReferenceFunction = std::function<std::vector<Image>(const std::vector<Image>&)>;

struct VerifyOptions {
    /// Both the optimised and the plain kernels are tried, or without `optimize` only the plain ones.
    EngineOptions engine;
    std::vector<std::string> plugins;  ///< are loaded first, and named in a finding's command
    bool full = false;                 ///< every combination, and not a sample that covers all pairs
    unsigned seed = 1;
    std::filesystem::path save;  ///< the folder for each finding's images; none are saved if it is empty

    // With one of these two, each chain is swept as a whole and held to it.
    std::string against;  ///< a chain
    ReferenceFunction reference;
    /// Of that comparison, beyond the rounding to code values: a fraction of white, or of the largest input.
    /// The default is the error of some 170 float operations.
    double tolerance = 1e-5;
};

/// One run of a filter that went wrong.
struct FailedRun {
    std::string chain;       ///< the filter with its values
    ImageInfo image;         ///< the first input, or the output if it has none
    std::string image_name;  ///< the same in words, such as "1x37 rgba16"
    bool optimized = true;
    std::optional<Size> local;  ///< absent if the runner chose the work-group size
    std::string message;
    std::vector<std::string> inputs;  ///< the kind of picture at each port, such as "random"; none if shrunk
};

/// The failures that have one kind of fault.
struct VerifyFinding {
    FailedRun smallest;  ///< one of them, shrunk for as long as it fails
    std::int64_t runs = 0;
    bool differs = false;  ///< from the reference, and has no other fault

    // What the wrong pixels have in common. All three are empty if that is nothing known.
    std::string pattern;  ///< a stable name, such as "half-pixel"
    std::string summary;
    std::string help;

    std::vector<std::filesystem::path> files;  ///< that were saved, in one folder; the inputs come first
    std::exception_ptr save_error;             ///< why none could be
    std::string
        command;  ///< for a POSIX shell; it shows the fault again. Empty for a function as the reference
};

struct FilterVerification {
    std::string name;     ///< as it was given
    bool passed = false;  ///< it has runs, and none failed
    /// A kernel file has none unless it is given one. It is then only tried for refusals, NaNs, unwritten
    /// pixels and a dependence on the work-group size.
    bool reference = true;
    std::int64_t runs = 0;
    std::int64_t skipped = 0;  ///< inputs that the filter declined, which are not among the runs
    std::string skip_reason;   ///< the first that it gave
    std::vector<VerifyFinding> findings;
    std::vector<FailedRun> failures;
};

struct [[nodiscard]] VerifyResult {
    bool passed = false;
    std::string device;
    std::vector<FilterVerification> filters;
};

/// Sweeps each filter of the chains by itself, or every filter if there is no chain. A parameter that a chain
/// sets keeps that value. Progress counts one filter's runs.
///
/// It opens a device of its own, so any thread may call it. A refused launch is a failure, and is not thrown.
/// Throws InputError for a faulty chain, RefusedError for a kernel file that does not compile, and
/// SystemError if a compiler or the device fails.
PIXVET_API VerifyResult verify_filters(const std::vector<std::string>& chains,
                                       const VerifyOptions& options = {},
                                       const Listener<FilterVerification>& listener = {});

/// As `--format json` prints it.
PIXVET_API std::string to_json(const VerifyResult& result);

}  // namespace pixvet
