#pragma once

#include <filesystem>
#include <string>
#include <unordered_map>

namespace pixvet {

/// Tells which paths lead to one name in one folder, through links and mounts, whether or not a file is there
/// yet. Two hard links differ, since a file is replaced by name. It asks the system about each folder once.
class Identities {
public:
    /// Equal for two such paths, and of no other use.
    std::string of(std::filesystem::path file);

private:
    const std::string& of_folder(const std::filesystem::path& folder);

    std::unordered_map<std::string, std::string> folders_;
};

}  // namespace pixvet
