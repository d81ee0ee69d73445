#include "support/atomic_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <map>
#include <mutex>
#include <pixvet/error.hpp>
#include <random>
#include <set>
#include <shared_mutex>

#include "support/cache.hpp"
#include "support/files.hpp"

namespace pixvet {
namespace {

namespace fs = std::filesystem;

/// The unfinished files of this process that have names.
struct UnfinishedFiles {
    std::shared_mutex naming;  ///< is shared while a name is being made
    std::mutex mutex;
    std::set<std::string> names;
};

UnfinishedFiles& unfinished_files() {
    static auto* const files = new UnfinishedFiles;  // other threads may write while the process exits
    return *files;
}

/// How the names of a file's temporary copies begin. The file's own name may be too long to add to.
std::string prefix_for(const fs::path& target) {
    return fmt::format(".pixvet-{:.16}-", hash_of(target.filename().native()));
}

}  // namespace

fs::path follow_links(fs::path path) {
    constexpr int max_links = 40;
    std::error_code error;
    for (int i = 0; i < max_links && fs::is_symlink(path, error); ++i)
        path = path.parent_path() / fs::read_symlink(path, error);
    return path;
}

fs::path folder_of(const fs::path& path) {
    return path.has_parent_path() ? path.parent_path() : ".";
}

AtomicFile::AtomicFile(fs::path path, bool is_named) : path_(std::move(path)), target_(follow_links(path_)) {
    require_writable(path_);
    struct stat old {};
    const bool exists = stat(path_.c_str(), &old) == 0;
    is_direct_ = exists && !S_ISREG(old.st_mode);
    if (is_direct_) {
        if (!file_.emplace(open(path_.c_str(), O_WRONLY | O_CLOEXEC))) fail();
        return;
    }
    if (is_named || access("/proc/self/fd", X_OK) != 0 ||
        !file_.emplace(open(folder_of(target_).c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0666))) {
        const std::shared_lock naming(unfinished_files().naming);
        choose_name();
        if (!file_.emplace(open(name_.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666))) fail();
    }
    if (exists) fchmod(file_->get(), old.st_mode & 0777);
}

AtomicFile::~AtomicFile() {
    if (name_.empty()) return;
    file_.reset();
    unlink(name_.c_str());
    const std::lock_guard lock(unfinished_files().mutex);
    unfinished_files().names.erase(name_);
}

void AtomicFile::choose_name() {
    std::random_device random;
    name_ = folder_of(target_) / fmt::format("{}{:08x}{:08x}", prefix_for(target_), random(), random());
    const std::lock_guard lock(unfinished_files().mutex);
    unfinished_files().names.insert(name_);
}

void AtomicFile::fail() const {
    throw SystemError(fmt::format("cannot write '{}': {}", path_.string(), last_error()));
}

void AtomicFile::write(std::string_view bytes) const {
    if (!file_->write_all(bytes)) fail();
}

bool AtomicFile::link_to(const fs::path& name) const {
    const std::string self = fmt::format("/proc/self/fd/{}", file_->get());
    return linkat(AT_FDCWD, self.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

void AtomicFile::commit() {
    if (is_direct_) return;
    if (fsync(file_->get()) != 0) fail();
    const std::shared_lock naming(unfinished_files().naming);
    if (name_.empty()) {
        if (link_to(target_)) return;
        choose_name();  // a link replaces nothing
        if (!link_to(name_)) fail();
    }
    if (rename(name_.c_str(), target_.c_str()) != 0) fail();
}

void abandon_unfinished_files() {
    unfinished_files().naming.lock();
    const std::lock_guard lock(unfinished_files().mutex);
    for (const std::string& name : unfinished_files().names) unlink(name.c_str());
}

void remove_leftovers_of(const std::vector<std::string>& files) {
    std::map<std::string, std::set<std::string>> prefixes;  // by folder
    for (const std::string& file : files) {
        const fs::path target = follow_links(file);
        prefixes[folder_of(target)].insert(prefix_for(target));
    }
    for (const auto& [folder, wanted] : prefixes) {
        const std::size_t length = wanted.begin()->size();
        std::error_code error;
        for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error))
            if (wanted.contains(entry->path().filename().native().substr(0, length)))
                unlink(entry->path().c_str());
    }
}

}  // namespace pixvet
