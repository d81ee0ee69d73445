#include "jobs/batch/identities.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include "support/paths.hpp"

namespace pixvet {

namespace fs = std::filesystem;

std::string Identities::of(fs::path file) {
    constexpr int most_links = 40;
    std::error_code ignored;
    for (int i = 0; i < most_links && fs::is_symlink(file, ignored); ++i)
        file = file.parent_path() / fs::read_symlink(file, ignored);
    return of_folder(file.has_parent_path() ? file.parent_path() : ".") + '/' + file.filename().string();
}

/// The device and the inode of the nearest folder that exists, and the path from there.
const std::string& Identities::of_folder(const fs::path& folder) {
    const auto [known, is_new] = folders_.try_emplace(folder.string());
    if (!is_new) return known->second;
    std::string rest;
    struct stat status {};
    // Taking out a ".." after a missing folder can bring a link to light.
    for (fs::path above = identity_of(identity_of(folder));
         stat(above.c_str(), &status) != 0 && above.has_relative_path(); above = above.parent_path())
        if (above.has_filename()) rest.insert(0, '/' + above.filename().string());
    return known->second = fmt::format("{}:{}{}", status.st_dev, status.st_ino, rest);
}

}  // namespace pixvet
