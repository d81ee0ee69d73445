#pragma once

#include <exception>
#include <filesystem>
#include <functional>
#include <pixvet/compare.hpp>
#include <pixvet/engine.hpp>
#include <pixvet/files.hpp>
#include <pixvet/listener.hpp>
#include <string>
#include <string_view>
#include <vector>

// `pixvet test` and `pixvet compare`: regression suites, and files against files. See docs/suites.md and
// docs/comparing.md. The texts in their results are users' own, and may hold any bytes.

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
    /// The first that diverges from OpenCV or the other device. The comparison may be that stage's.
    std::string stage;
    std::string chain;
    std::string input;
    std::string expected;  ///< a file, "OpenCV" or a device
    std::string actual;    ///< a file, or empty for a chain's output
    std::string accept;    ///< the shell command that accepts the change, if any does
    double seconds = 0;
    std::exception_ptr exception;  ///< the Error that kept it from comparing, such as a RefusedError

    bool is_bad() const { return outcome == failed || outcome == error; }
};

struct [[nodiscard]] SuiteResult {
    std::string title;   ///< the suite's file, or the two that were compared
    std::string device;  ///< these three are empty if nothing ran on one
    std::string platform;
    std::string driver;
    std::string accept;  ///< the command that accepts every change, if any does
    std::vector<CaseResult> cases;

    std::size_t count(CaseResult::Outcome outcome) const {
        std::size_t found = 0;
        for (const CaseResult& result : cases) found += result.outcome == outcome ? 1 : 0;
        return found;
    }
    bool passed() const { return count(CaseResult::failed) + count(CaseResult::error) == 0; }
};

/// An Error that ends a call early stands in its reports as a case, so that no earlier report passes for this
/// one. It is an InputError if a report cannot be written, or would replace a file of another kind.
struct ReportOptions {
    std::filesystem::path html;   ///< a folder; none is written if it is empty
    std::filesystem::path junit;  ///< a file, likewise
    /// Gets the page once that is written, even if the call then throws.
    std::function<void(const std::filesystem::path&)> on_html;
};

struct SuiteOptions {
    EngineOptions engine;
    std::vector<std::string> plugins;        ///< are loaded besides the suite's own, and named in `accept`
    std::vector<std::string> cases;          ///< names, which may have * and ?; all if there are none
    Shard shard;                             ///< of those
    bool update = false;                     ///< writes each reference that is missing or fails
    std::optional<std::int64_t> max_pixels;  ///< as in ReadOptions
    ReportOptions reports;
};

/// Runs the cases of a TOML file, on a device of its own. An Error in one case is that case's alone. It loads
/// plugins as load_plugin() does; a suite that has none may be run by any thread. Throws InputError for a
/// faulty suite or a name that selects no case, and as Engine's constructor does.
PIXVET_API SuiteResult run_suite(const std::filesystem::path& file, const SuiteOptions& options = {},
                                 const Listener<CaseResult>& listener = {});

struct CompareOptions {
    Thresholds thresholds;
    std::filesystem::path mask;  ///< a file, in place of Thresholds::mask
    /// A heat map's file. For folders, the folder that gets one for each pair that fails.
    std::filesystem::path diff;
    std::optional<std::int64_t> max_pixels;  ///< as in ReadOptions
    ReportOptions reports;
};

/// Compares all that two files hold, which is one case, or each pair of pictures below two folders. Any
/// thread may call it. Throws InputError for a file against a folder, a threshold that makes no sense, an
/// output that would change an input, and for one of two files that cannot be read; in folders, that is the
/// pair's error.
PIXVET_API SuiteResult compare_paths(const std::filesystem::path& expected,
                                     const std::filesystem::path& actual, const CompareOptions& options = {},
                                     const Listener<CaseResult>& listener = {});

/// "failed", "error", "updated" or "passed".
PIXVET_API std::string_view to_string(CaseResult::Outcome outcome);

/// A line with its outcome and name, and indented ones with what there is to say.
PIXVET_API std::string to_text(const CaseResult& result);
/// The same, without the metrics of a case that passed.
PIXVET_API std::string brief_of(const CaseResult& result);
/// The counts, the device, and how to accept the changes.
PIXVET_API std::string summary_of(const SuiteResult& run);

/// As `--format json` prints them.
PIXVET_API std::string to_json(const CaseResult& result);
PIXVET_API std::string to_json(const SuiteResult& run);

}  // namespace pixvet
