#include "support/atomic_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include <map>
#include <mutex>
#include <pixvet/error.hpp>
#include <random>
#include <set>
#include <shared_mutex>

#include "support/cache.hpp"
#include "support/file_attributes.hpp"
#include "support/files.hpp"
#include "support/open_files.hpp"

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

std::string random_suffix() {
    std::random_device random;
    return fmt::format("{:08x}{:08x}", random(), random());
}

}  // namespace

fs::path follow_links(fs::path path) {
    constexpr int max_links = 40;
    std::error_code error;
    for (int i = 0; i < max_links && fs::is_symlink(path, error) && !is_descriptor_link(path); ++i)
        path = path.parent_path() / fs::read_symlink(path, error);
    return path;
}

fs::path folder_of(const fs::path& path) {
    return path.has_parent_path() ? path.parent_path() : ".";
}

AtomicFile::AtomicFile(fs::path path, bool is_named) : path_(std::move(path)), target_(follow_links(path_)) {
    require_writable(path_);
    if (is_descriptor_link(target_)) {
        is_direct_ = true;
        if (!file_.emplace(share_for_writing(target_))) fail();
        return;
    }
    struct stat old {};
    const bool exists = stat(path_.c_str(), &old) == 0;
    is_direct_ = exists && !S_ISREG(old.st_mode);
    if (is_direct_) {
        if (!file_.emplace(open(path_.c_str(), O_WRONLY | O_CLOEXEC))) fail();
        return;
    }
    const mode_t mode = exists ? 0600 : 0666;
    if (is_named || access("/proc/self/fd", X_OK) != 0 ||
        !file_.emplace(open(folder_of(target_).c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, mode))) {
        const std::shared_lock naming(unfinished_files().naming);
        choose_name();
        if (!file_.emplace(open(name_.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode))) fail();
    }
    is_copied_in_ = exists && !copy_attributes(target_, file_->get());
}

AtomicFile::~AtomicFile() {
    if (name_.empty()) return;
    file_.reset();
    unlink(name_.c_str());
    const std::lock_guard lock(unfinished_files().mutex);
    unfinished_files().names.erase(name_);
}

void AtomicFile::choose_name() {
    name_ = folder_of(target_) / (prefix_for(target_) + random_suffix());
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

void AtomicFile::copy_into_target() const {
    const Descriptor target(open(target_.c_str(), O_WRONLY | O_CLOEXEC));
    const off_t size = lseek(file_->get(), 0, SEEK_END);
    if (!target || size < 0) fail();
    // A full disk shows before the first byte is overwritten.
    if (size > 0 && fallocate(target.get(), FALLOC_FL_KEEP_SIZE, 0, size) != 0 && errno != EOPNOTSUPP) fail();

    // This outlasts a kill or a failure, and no sweep for leftovers removes it.
    const fs::path whole = folder_of(target_) / (".pixvet-whole-" + random_suffix());
    if (name_.empty() ? !link_to(whole) : rename(name_.c_str(), whole.c_str()) != 0) fail();
    off_t done = 0;
    for (ssize_t count = 1; done < size && (count > 0 || (count < 0 && errno == EINTR));)
        count = sendfile(target.get(), file_->get(), &done, size - done);
    if (done < size || ftruncate(target.get(), size) != 0 || fsync(target.get()) != 0)
        throw SystemError(fmt::format(
            "cannot write '{}': {}\n  note: it may be damaged, and all of its new bytes are in '{}'",
            path_.string(), last_error(), whole.string()));
    unlink(whole.c_str());
}

void AtomicFile::commit() {
    if (is_direct_) return;
    if (fsync(file_->get()) != 0) fail();
    const std::shared_lock naming(unfinished_files().naming);
    if (is_copied_in_) return copy_into_target();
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
