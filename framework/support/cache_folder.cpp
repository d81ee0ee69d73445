#include "support/cache_folder.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <vector>

#include "support/descriptor.hpp"
#include "support/process.hpp"

namespace pixvet {
namespace {

namespace fs = std::filesystem;

constexpr mode_t others_write = S_IWGRP | S_IWOTH;

std::vector<fs::path> files_in(const fs::path& folder) {
    std::vector<fs::path> files;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error))
        files.push_back(entry->path());
    return files;
}

bool is_named_by_hash(const fs::path& file, std::size_t digits = 32) {
    const std::string name = file.filename();
    return name.size() == digits && name.find_first_not_of("0123456789abcdef") == std::string::npos;
}

/// An entry begins with its own name, which a file of the user's that is named by a checksum cannot.
bool is_entry(const fs::path& file) {
    const Descriptor opened(open(file.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
    std::string start(32, '\0');
    return opened && read(opened.get(), start.data(), start.size()) == std::ssize(start) &&
           start == file.filename();
}

std::vector<fs::path> journals_in(const fs::path& folder) {
    std::vector<fs::path> journals;
    for (const fs::path& recipe : files_in(folder / journals_name))
        if (is_named_by_hash(recipe))
            for (const fs::path& file : files_in(recipe))
                if (is_named_by_hash(file, 16)) journals.push_back(file);
    return journals;
}

bool belongs_in_cache(const fs::path& file) {
    return is_named_by_hash(file) || file.filename() == journals_name ||
           file.filename().native().starts_with(".pixvet-");
}

}  // namespace

fs::path user_cache_folder() {
    if (std::string own = environment("PIXVET_CACHE_DIR"); !own.empty()) return own;
    if (const std::string all = environment("XDG_CACHE_HOME"); !all.empty()) return all + "/pixvet";
    const std::string home = environment("HOME");
    return home.empty() ? "" : home + "/.cache/pixvet";
}

std::string secure_cache_folder(const fs::path& folder) {
    struct stat status {};
    if (stat(folder.c_str(), &status) != 0 || !S_ISDIR(status.st_mode)) return "";
    if (status.st_uid != geteuid()) return "another user owns it";
    if ((status.st_mode & (S_IRWXG | S_IRWXO)) == 0) return "";

    // A folder such as /tmp or a home must keep its mode.
    const bool is_only_a_cache =
        (status.st_mode & S_ISVTX) == 0 && std::ranges::all_of(files_in(folder), belongs_in_cache);
    const bool was_writable = (status.st_mode & others_write) != 0;
    if (is_only_a_cache) chmod(folder.c_str(), status.st_mode & S_IRWXU);
    if (was_writable && !make_cache_folder(folder)) return "other users can write it";
    for (const fs::path& file : files_in(folder)) {
        std::error_code ignored;
        if (!is_named_by_hash(file) && file.filename() != journals_name) continue;
        // A file is written through a link.
        if (was_writable && (fs::is_symlink(file, ignored) || is_entry(file)))
            unlink(file.c_str());
        else if (is_entry(file))
            chmod(file.c_str(), S_IRUSR | S_IWUSR);
    }
    if (!was_writable) return "";
    for (const fs::path& journal : journals_in(folder)) {
        unlink(journal.c_str());
        rmdir(journal.parent_path().c_str());
    }
    rmdir((folder / journals_name).c_str());
    return "";
}

bool make_cache_folder(const fs::path& folder) {
    struct stat status {};
    if (stat(folder.c_str(), &status) != 0) {
        std::error_code ignored;
        const fs::path named = folder.has_filename() ? folder : folder.parent_path();
        fs::create_directories(named.parent_path(), ignored);
        mkdir(named.c_str(), S_IRWXU);
        if (stat(folder.c_str(), &status) != 0) return false;
    }
    return S_ISDIR(status.st_mode) && status.st_uid == geteuid() && (status.st_mode & others_write) == 0;
}

void trim_cache_folder(const fs::path& folder, std::int64_t bytes) {
    struct Held {
        fs::path file;
        bool is_journal = false;
        std::pair<std::int64_t, std::int64_t> used;
        std::int64_t bytes = 0;
    };
    std::vector<Held> all;
    std::int64_t total = 0;
    const auto add = [&](const fs::path& file, bool is_journal) {
        constexpr std::int64_t block = 4096;
        struct stat status {};
        if (lstat(file.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return;
        all.push_back({file,
                       is_journal,
                       {status.st_mtim.tv_sec, status.st_mtim.tv_nsec},
                       (status.st_size + block - 1) / block * block});
        total += all.back().bytes;
    };
    for (const fs::path& file : files_in(folder))
        if (is_named_by_hash(file)) add(file, false);
    for (const fs::path& journal : journals_in(folder)) add(journal, true);
    if (total <= bytes) return;

    std::erase_if(all, [](const Held& held) { return !held.is_journal && !is_entry(held.file); });
    std::ranges::sort(all, std::greater(), &Held::used);
    total = 0;
    for (const Held& held : all) {
        total += held.bytes;
        if (total <= bytes) continue;
        unlink(held.file.c_str());
        if (held.is_journal) rmdir(held.file.parent_path().c_str());  // if it was the last
    }
}

}  // namespace pixvet
