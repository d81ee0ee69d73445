#include "support/cache.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include <ctime>
#include <map>
#include <mutex>
#include <pixvet/error.hpp>

#include "support/atomic_file.hpp"
#include "support/cache_folder.hpp"
#include "support/process.hpp"

namespace pixvet {
namespace {

constexpr std::size_t most_entry_bytes = std::size_t{256} << 20;

/// Begins each entry, and ties its contents to its name.
std::string seal(const std::string& name, std::string_view value) {
    return name + hash_of(value);
}

/// Listing a large cache takes milliseconds. So a process does it for its first entry, and again each time
/// that it has written `slack` bytes.
bool is_due_for_trimming(const std::filesystem::path& folder, std::int64_t written, std::int64_t slack) {
    static std::mutex mutex;
    static auto& room = *new std::map<std::filesystem::path, std::int64_t>;  // threads may store at the exit
    const std::lock_guard lock(mutex);
    room[folder] -= written;
    if (room[folder] >= 0) return false;
    room[folder] = slack;
    return true;
}

}  // namespace

std::string hash_of(std::string_view bytes) {
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

Cache::Cache(std::filesystem::path folder, std::int64_t most_bytes)
    : folder_(std::move(folder)), most_bytes_(most_bytes) {
    if (!secure_cache_folder(folder_).empty()) folder_.clear();
}

Cache Cache::of_user() {
    return Cache(user_cache_folder(), positive_setting("PIXVET_CACHE_MIB", default_bytes >> 20) << 20);
}

std::optional<std::string> Cache::find(std::string_view key) const {
    if (folder_.empty()) return std::nullopt;
    const std::string name = hash_of(key);
    const Descriptor file(open((folder_ / name).c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
    struct stat status {};
    if (!file || fstat(file.get(), &status) != 0 || !S_ISREG(status.st_mode) || status.st_uid != geteuid())
        return std::nullopt;
    std::string entry;
    entry.reserve(std::min<std::size_t>(status.st_size, most_entry_bytes));
    if (!file.read_all(entry, most_entry_bytes)) return std::nullopt;
    std::string value = entry.substr(std::min(entry.size(), 2 * name.size()));
    if (!entry.starts_with(seal(name, value))) return std::nullopt;
    // The time of its last use, to within an hour, so that most runs write nothing.
    if (std::time(nullptr) - status.st_mtime > 3600) futimens(file.get(), nullptr);
    return value;
}

void Cache::store(std::string_view key, std::string_view value) const {
    const std::int64_t slack = most_bytes_ / 16;
    const std::int64_t bytes = std::ssize(value) + 4096;  // with the seal, and the rest of its last block
    if (folder_.empty() || bytes > most_bytes_ - slack || !make_cache_folder(folder_)) return;
    const std::string name = hash_of(key);
    try {
        AtomicFile entry(folder_ / name);
        if (entry.is_direct() || fchmod(entry.file().get(), S_IRUSR | S_IWUSR) != 0) return;
        entry.write(seal(name, value).append(value));
        entry.commit();
    } catch (const Error&) {
        return;  // the next run does the work again
    }
    if (is_due_for_trimming(folder_, bytes, slack)) trim_cache_folder(folder_, most_bytes_ - slack);
}

}  // namespace pixvet
