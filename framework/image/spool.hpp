#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "support/descriptor.hpp"

// A call that returns false or nothing leaves the cause in errno.

namespace pixvet {

/// How many bytes were read, which is fewer only at the file's end.
std::optional<std::size_t> read_at(int file, std::uint64_t offset, std::span<std::byte> bytes) noexcept;
bool write_at(int file, std::uint64_t offset, std::string_view bytes) noexcept;

/// Stands in for a file where a pipe cannot seek. It is memory at first, and then a nameless file in $TMPDIR.
class Spool {
public:
    explicit Spool(std::size_t most_in_memory = std::size_t{32} << 20) : most_in_memory_(most_in_memory) {}

    std::uint64_t size() const { return size_; }
    std::optional<std::size_t> read(std::uint64_t offset, std::span<std::byte> bytes) const noexcept;
    bool write(std::uint64_t offset, std::string_view bytes) noexcept;

    /// Its bytes, if they are all in memory.
    std::string take() { return std::move(memory_); }

private:
    bool move_to_file();

    std::size_t most_in_memory_;
    std::uint64_t size_ = 0;
    std::string memory_;
    std::optional<Descriptor> file_;
};

/// A Spool's failure in words, from errno.
std::string spool_error();

}  // namespace pixvet
