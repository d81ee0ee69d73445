#include "support/open_files.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include "support/atomic_file.hpp"
#include "support/text.hpp"

namespace pixvet {

namespace fs = std::filesystem;

bool is_descriptor_link(const fs::path& path) {
    if (!parse_number<int>(path.filename().native())) return false;
    std::error_code ignored;
    const fs::path folder = fs::canonical(folder_of(path), ignored);
    return folder.native().starts_with("/proc/") && folder.filename() == "fd";
}

bool is_open_for_writing(const fs::path& link) {
    struct stat status {};  // the link's mode is the descriptor's
    return lstat(link.c_str(), &status) == 0 && (status.st_mode & S_IWUSR) != 0;
}

int share_for_writing(const fs::path& link) {
    std::error_code ignored;
    for (const char* own : {"/proc/self/fd", "/proc/thread-self/fd"})
        if (fs::canonical(folder_of(link), ignored) == fs::canonical(own, ignored))
            return fcntl(parse_number<int>(link.filename().native()).value_or(-1), F_DUPFD_CLOEXEC, 0);
    return open(link.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
}

}  // namespace pixvet
