#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/descriptor.hpp"

namespace pixvet {

/// A file that is being written, and that replaces its target whole or not at all. A link is followed, and an
/// existing file keeps its owner, group, mode, ACL and other extended attributes. If this process may not
/// give those to a new file, the finished bytes are copied into the old one, which only a kill or a failing
/// disk leaves half done. A pipe, a device or an open descriptor such as /dev/stdout is written directly.
///
/// Where the file system allows, it has no name until it is complete, so that even a kill leaves nothing.
/// Elsewhere, as on NFS, it is a hidden file beside the target.
class AtomicFile {
public:
    /// Throws InputError for an unusable path, and SystemError. `is_named` is for tests of the second kind.
    explicit AtomicFile(std::filesystem::path path, bool is_named = false);
    AtomicFile(const AtomicFile&) = delete;
    AtomicFile& operator=(const AtomicFile&) = delete;
    ~AtomicFile();

    /// It can seek and be read, unless it is direct.
    const Descriptor& file() const { return *file_; }
    bool is_direct() const { return is_direct_; }

    // These throw SystemError.
    void write(std::string_view bytes) const;
    void commit();
    /// With the cause in errno.
    [[noreturn]] void fail() const;

private:
    bool link_to(const std::filesystem::path& name) const;
    void choose_name();
    void copy_into_target() const;

    std::filesystem::path path_;
    std::filesystem::path target_;
    std::filesystem::path name_;  // empty unless it may have one that is not the target's
    std::optional<Descriptor> file_;
    bool is_direct_ = false;
    bool is_copied_in_ = false;
};

/// For a process that is about to end: removes its unfinished files, and keeps threads from naming more.
void abandon_unfinished_files();

/// Removes the unfinished copies of these files that killed processes have left. It lists each folder once.
void remove_leftovers_of(const std::vector<std::string>& files);

/// Where the links at `path` end, whether or not a file is there yet. A descriptor's link is an end.
std::filesystem::path follow_links(std::filesystem::path path);

/// "." for a bare name.
std::filesystem::path folder_of(const std::filesystem::path& path);

}  // namespace pixvet
