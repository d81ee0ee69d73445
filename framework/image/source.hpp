#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "image/spool.hpp"

namespace pixvet {

/// The bytes of a file that is being decoded, in any order. A pipe is read only as far as is asked.
class ByteSource {
public:
    /// `path` may be "-". A pipe fails once it has given `most_piped` bytes. Throws InputError.
    ByteSource(const std::filesystem::path& path, std::uint64_t most_piped);
    /// `bytes` must outlive it.
    explicit ByteSource(std::string_view bytes) : memory_(bytes), size_(bytes.size()) {}

    /// How many were read, which is fewer only at the end or after a failure.
    std::size_t read(std::uint64_t offset, std::span<std::byte> bytes) noexcept;
    std::uint64_t size() noexcept;
    /// Whether it has `count` bytes from `offset`.
    bool has(std::uint64_t offset, std::uint64_t count) noexcept;

    /// Up to `count` bytes.
    std::string part(std::uint64_t offset, std::size_t count);
    /// For a format that is decoded in memory. Throws CodecError from 2 GiB.
    std::string whole();

    /// Why it seems to end where it does not, or empty.
    const std::string& failure() const { return failure_; }
    bool failure_is_the_systems() const { return is_systems_; }

private:
    void draw_until(std::uint64_t end) noexcept;

    std::string_view memory_;
    std::optional<Descriptor> file_;
    std::uint64_t start_ = 0;  // standard input need not be at its file's start
    std::uint64_t size_ = 0;   // of a pipe, so far
    std::optional<Spool> piped_;
    std::uint64_t most_piped_ = 0;
    std::string failure_;
    bool is_systems_ = false;
};

/// Reads a ByteSource in order, through a buffer.
class SourceCursor {
public:
    explicit SourceCursor(ByteSource& source, std::uint64_t start = 0) : source_(source), next_(start) {}

    std::uint64_t offset() const { return next_ - waiting_.size(); }

    /// The next bytes, of which there are none only at the end. They last until the next call.
    std::string_view peek() noexcept {
        if (waiting_.empty()) refill();
        return waiting_;
    }
    void skip(std::uint64_t count) noexcept;
    /// False if the source ends first.
    bool read(std::span<std::byte> bytes) noexcept;

private:
    void refill() noexcept;

    ByteSource& source_;
    std::uint64_t next_;
    std::vector<char> buffer_ = std::vector<char>(std::size_t{32} << 10);
    std::string_view waiting_;
};

/// For messages: "'a.png'", or "standard input".
std::string name_of_input(const std::filesystem::path& path);

}  // namespace pixvet
