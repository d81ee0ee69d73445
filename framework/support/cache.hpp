#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace pixvet {

/// 128 bits, in hexadecimal.
std::string hash_of(std::string_view bytes);

/// Results kept on disk, which any number of one user's processes may share, and no other user can read. An
/// entry that is damaged, is another user's or cannot be written is simply absent.
class Cache {
public:
    static constexpr std::int64_t default_bytes = std::int64_t{512} << 20;

    /// Keeps nothing if `folder` is empty, or if other users have a hold on it. Beyond `most_bytes`, the
    /// entries that were used least recently go.
    explicit Cache(std::filesystem::path folder, std::int64_t most_bytes = default_bytes);

    /// In $PIXVET_CACHE_DIR, else $XDG_CACHE_HOME/pixvet, else ~/.cache/pixvet, and within $PIXVET_CACHE_MIB.
    /// Throws InputError if that is no positive number.
    static Cache of_user();

    std::optional<std::string> find(std::string_view key) const;
    void store(std::string_view key, std::string_view value) const;

private:
    std::filesystem::path folder_;
    std::int64_t most_bytes_;
};

}  // namespace pixvet
