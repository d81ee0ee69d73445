#include "support/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <pixvet/error.hpp>

#include "support/atomic_file.hpp"
#include "support/descriptor.hpp"
#include "support/open_files.hpp"
#include "support/text.hpp"

namespace pixvet {

namespace fs = std::filesystem;

std::string read_file(const fs::path& path, std::size_t limit) {
    const auto failure = [&](const std::string& why) {
        return InputError(fmt::format("cannot read '{}': {}", path.string(), why));
    };
    const auto too_large = [&] {
        return failure(fmt::format("it is larger than the limit of {} MiB", limit >> 20));
    };
    const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    struct stat status {};
    if (!file || fstat(file.get(), &status) != 0) throw failure(last_error());
    if (static_cast<std::size_t>(status.st_size) > limit) throw too_large();

    std::string bytes;
    bytes.reserve(status.st_size);
    if (!file.read_all(bytes, limit)) throw failure(last_error());
    if (bytes.size() > limit) throw too_large();
    return bytes;
}

std::string read_text(const std::filesystem::path& path, std::size_t limit) {
    return replace_all(text_of_file(read_file(path, limit)), "\r\n", "\n");
}

void require_writable(const fs::path& path) {
    const auto failure = [&](const std::string& why) {
        return InputError(fmt::format("cannot write '{}': {}", path.string(), why));
    };
    const fs::path target = follow_links(path);
    if (is_descriptor_link(target)) {
        if (!is_open_for_writing(target)) throw failure("that descriptor is not open for writing");
        return;
    }
    const fs::path folder = folder_of(target);
    std::error_code error;
    if (fs::is_directory(target, error)) throw failure("it is a folder");
    if (error == std::errc::filename_too_long) throw failure(error.message());
    if (!fs::exists(folder, error))
        throw failure(fmt::format("the folder '{}' does not exist", folder.string()));
    if (!fs::is_directory(folder, error)) throw failure(fmt::format("'{}' is not a folder", folder.string()));
    const bool exists = fs::exists(target, error);
    if (exists && access(target.c_str(), W_OK) != 0) throw failure(last_error());
    const bool replaced = !exists || fs::is_regular_file(target, error);
    if (replaced && access(folder.c_str(), W_OK) != 0) throw failure(last_error());
}

bool is_stored_file(const fs::path& path) {
    std::error_code ignored;
    return fs::is_regular_file(path, ignored) && !is_descriptor_link(follow_links(path));
}

void make_folders_for(const fs::path& file) {
    std::error_code ignored;
    fs::create_directories(file.parent_path(), ignored);
}

void write_file(const fs::path& path, std::string_view bytes) {
    AtomicFile file(path);
    file.write(bytes);
    file.commit();
}

}  // namespace pixvet
