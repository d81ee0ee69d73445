#include "support/cache.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <pixvet/error.hpp>

#include "support/cache_folder.hpp"
#include "support/files.hpp"
#include "support/process.hpp"

namespace pixvet {
namespace {

constexpr std::size_t most_entry_bytes = std::size_t{256} << 20;

/// Begins each entry, and ties its contents to its name.
std::string seal(const std::string& name, std::string_view value) {
    return name + hash_of(value);
}

}  // namespace

std::string hash_of(std::string_view bytes) {
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::filesystem::path user_cache_folder() {
    if (std::string own = environment("PIXVET_CACHE_DIR"); !own.empty()) return own;
    if (const std::string all = environment("XDG_CACHE_HOME"); !all.empty()) return all + "/pixvet";
    const std::string home = environment("HOME");
    return home.empty() ? "" : home + "/.cache/pixvet";
}

Cache Cache::of_user() {
    return Cache(user_cache_folder());
}

std::optional<std::string> Cache::find(std::string_view key) const {
    if (folder_.empty()) return std::nullopt;
    const std::string name = hash_of(key);
    try {
        const std::string entry = read_file(folder_ / name, most_entry_bytes);
        std::string value = entry.substr(std::min(entry.size(), 2 * name.size()));
        if (entry.starts_with(seal(name, value))) return value;
        return std::nullopt;
    } catch (const InputError&) {
        return std::nullopt;
    }
}

void Cache::store(std::string_view key, std::string_view value) const {
    if (folder_.empty()) return;
    const std::string name = hash_of(key);
    std::error_code ignored;
    std::filesystem::create_directories(folder_, ignored);
    try {
        write_file(folder_ / name, seal(name, value).append(value));
    } catch (const Error&) {
        return;  // the next run does the work again
    }
}

}  // namespace pixvet
