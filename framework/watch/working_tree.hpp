#pragma once

#include <filesystem>
#include <map>
#include <optional>

#include "check/program.hpp"

namespace pixvet::watch {

/// The source files of the repository that the working folder is in, or else below that folder, in which a
/// program's text is looked for. They are read when they are first needed, the nearest first, and only as
/// many as take a moment.
class WorkingTree {
public:
    /// The paths of the kernel files and headers that have just this text.
    std::vector<std::string> files_with(std::string_view text);

    /// Has messages about the source name the files that its text came from. One that is all of it gives it
    /// its name, one that is a part is included, and one that holds it as a string is named by `#line`.
    void trace(Source& source);

private:
    struct File {
        std::string name;  ///< from the working folder if it is below that, else from the repository
        std::string path;  ///< from the working folder
        std::string text;
        bool is_kernel = false;  ///< else it is a host's
    };

    const std::vector<File>& files();

    std::optional<std::vector<File>> files_;
};

}  // namespace pixvet::watch
