#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace pixvet {

// Paths are kept as strings, since a std::filesystem::path takes several times the memory.

struct BatchInput {
    std::string path;
    /// For {dir}: where it lies below the folder that was named, or else its own folder, less any leading
    /// "/" and "..". It may be empty.
    std::string folder;
};

struct FolderRules {
    std::function<bool(const std::filesystem::path&)> is_picture;
    bool recursive = false;
    /// Subfolders that are left out, such as those of the outputs.
    std::vector<std::filesystem::path> skipped;
};

struct FoundInputs {
    std::vector<BatchInput> files;
    std::vector<std::filesystem::path> folders;  ///< that were named
    std::size_t other_files = 0;                 ///< that are in those, and neither pictures nor hidden
    std::size_t subfolders = 0;                  ///< that were not entered for want of `recursive`
};

/// The names in their order, with each folder replaced by its pictures, sorted by their paths' bytes. Hidden
/// files and folders are left out, and links to folders are not followed. Throws InputError for a folder that
/// cannot be listed.
FoundInputs find_inputs(const std::vector<std::string>& names, const FolderRules& rules);

/// Whether find_inputs() would find the file in one of the folders, once it is there.
bool would_be_found(const std::filesystem::path& file, const std::vector<std::filesystem::path>& folders,
                    const FolderRules& rules);

/// The names in a list's bytes: one a line, or ended by NULs if it has any. Blank lines do not count, nor
/// do the blanks around a line, unless a file has that very name.
std::vector<std::string> names_in_list(std::string_view bytes);

}  // namespace pixvet
