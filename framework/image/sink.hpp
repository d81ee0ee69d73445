#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "image/spool.hpp"
#include "support/atomic_file.hpp"

namespace pixvet {

/// The bytes of a file that is being encoded, in any order. Not even a pipe gets any before commit().
class Sink {
public:
    /// `path` may be "-". Throws as an AtomicFile does.
    explicit Sink(const std::filesystem::path& path);
    /// In memory, for take().
    Sink();

    const std::string& name() const { return name_; }

    /// A failure is kept for check(), so that a C library's callback need not report one.
    void write(std::string_view bytes) noexcept;
    void write(const void* bytes, std::size_t count) noexcept {
        write({static_cast<const char*>(bytes), count});
    }
    /// Of what has been written. Gives how many bytes it has there.
    std::size_t read(std::uint64_t offset, std::span<std::byte> bytes) noexcept;
    void seek(std::uint64_t offset) noexcept;
    std::uint64_t offset() const { return start_ + buffer_.size(); }
    std::uint64_t size() const { return std::max(size_, offset()); }

    // These throw SystemError.
    void check() const;
    void commit();
    std::string take();

private:
    void flush() noexcept;
    void store(std::string_view bytes) noexcept;
    void pour_into(int pipe);

    std::string name_;
    std::optional<AtomicFile> atomic_file_;
    std::optional<Spool> spool_;  // unless the atomic file can seek
    std::string buffer_;
    std::uint64_t start_ = 0;  // of the buffer
    std::uint64_t size_ = 0;
    std::uint64_t unsynced_ = 0;
    std::string failure_;
};

/// For messages: "'a.png'", or "standard output".
std::string name_of_output(const std::filesystem::path& path);

/// Throws the InputError that a Sink would for `path`.
void require_sink(const std::filesystem::path& path);

}  // namespace pixvet
