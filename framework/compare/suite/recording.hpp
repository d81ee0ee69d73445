#pragma once

#include <filesystem>
#include <pixvet/check.hpp>

#include "check/program.hpp"

// The files of a recorded launch, as docs/watch.md describes them. The functions throw InputError for one
// that cannot be used, and SystemError if writing fails. Each path in a file starts from its folder.

namespace pixvet {

/// The contents of an image or a buffer, in NumPy's files.
struct RecordedData {
    std::string before;
    std::string after;         ///< empty if the kernel cannot write it
    std::int64_t columns = 0;  ///< of a buffer that is known to have rows: the numbers in each
};

struct RecordedLaunch {
    std::string kernel;
    std::string source;  ///< the file of a RecordedSource
    std::string device;  ///< that gave the data
    LaunchOptions launch;
    std::vector<std::string> parameters;       ///< their names then, in order
    std::map<std::string, RecordedData> data;  ///< by parameter

    static RecordedLaunch read(const std::filesystem::path& file);
    void write(const std::filesystem::path& file) const;
};

/// A file of the working tree, of which a recording has a copy.
struct RecordedOriginal {
    std::vector<std::string> paths;  ///< a build may have copied it, and the program may read any
    std::string hash;                ///< of the text that was recorded
};

struct RecordedSource {
    std::string main;
    std::string options;             ///< as for clBuildProgram
    std::vector<std::string> files;  ///< the main one, and all that it includes
    std::map<std::string, RecordedOriginal> originals;

    static RecordedSource read(const std::filesystem::path& file);
    void write(const std::filesystem::path& file) const;
};

/// Writes the array below `folder` under a name that its contents give, unless it is there. Returns that
/// name.
std::string save_data(const std::filesystem::path& folder, const Value& array);

}  // namespace pixvet
