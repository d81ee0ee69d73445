#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <pixvet/catalogue.hpp>
#include <pixvet/diagnostic.hpp>
#include <string>

// How a long call tells its caller what is happening. The library itself prints nothing.

namespace pixvet {

/// Something that the user should know, and that is no failure.
struct Note {
    std::string message;
    Severity severity = Severity::note;  ///< or a warning
    std::string file;                    ///< that it is about, if any
    /// A warning of the checker's, whose message and severity the note has.
    std::optional<Diagnostic> diagnostic;
};

/// Such as "note: a.tif: only the first of 3 pages is used\n", or the diagnostic's text.
PIXVET_API std::string to_text(const Note& note);

struct Progress {
    std::int64_t done = 0;
    std::int64_t total = 0;  ///< 0 if it is not known
    std::string subject;     ///< the filter, if a call counts for several in turn
};

/// Any of these may be empty. They are called one at a time, perhaps on a thread of the library's, and never
/// after the call that was given them has returned.
///
/// To cancel that call, throw something that is no pixvet::Error from `on_progress` or `on_result`. Work that
/// has begun is finished, and then the call throws the same.
template <class Result>
struct Listener {
    /// For each device, once its driver has started and before it runs a kernel.
    std::function<void(const DeviceDescription&)> on_device;
    std::function<void(const Note&)> on_note;
    std::function<void(const Progress&)> on_progress;
    /// For each image, case or filter, in their order, as soon as it and those before it have ended.
    std::function<void(const Result&)> on_result;
    /// For run_files() and run_frames(): the count of kernels, before and after a driver compiles some.
    std::function<void(const Progress&)> on_compile;
};

}  // namespace pixvet
