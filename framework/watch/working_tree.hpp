#pragma once

#include <filesystem>
#include <map>
#include <optional>

#include "check/program.hpp"

namespace pixvet::watch {

/// The source files below a folder, in which a program's text is looked for. They are read when they are
/// first needed, the nearest first, and only as many as take a moment.
class WorkingTree {
public:
    explicit WorkingTree(std::filesystem::path root) : root_(std::move(root)) {}

    /// Has messages about the source name the files that its text came from. One that is all of it gives it
    /// its name, one that is a part is included, and one that holds it as a string is named by `#line`.
    void trace(Source& source);

private:
    struct File {
        std::string name;  ///< from the root
        std::string text;
        bool is_kernel = false;  ///< else it is a host's
    };

    const std::vector<File>& files();

    std::filesystem::path root_;
    std::optional<std::vector<File>> files_;
};

}  // namespace pixvet::watch
