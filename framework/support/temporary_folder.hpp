#pragma once

#include <filesystem>
#include <string_view>

namespace pixvet {

/// A new empty folder that only its user can enter, removed with its contents at the end of the scope.
class TemporaryFolder {
public:
    /// Throws SystemError.
    explicit TemporaryFolder(const std::filesystem::path& within = std::filesystem::temp_directory_path());
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder();

    const std::filesystem::path& path() const { return path_; }
    std::filesystem::path operator/(std::string_view name) const { return path_ / name; }

    /// Creates the file, and any folder above it.
    std::filesystem::path write(std::string_view name, std::string_view bytes) const;

private:
    std::filesystem::path path_;
};

}  // namespace pixvet
