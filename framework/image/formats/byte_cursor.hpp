#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "image/rows.hpp"

namespace pixvet {

/// Walks through a file's bytes. Throws CodecError rather than pass their end.
class ByteCursor {
public:
    explicit ByteCursor(std::string_view bytes, std::size_t start = 0) : rest_(bytes) { take(start); }

    std::string_view rest() const { return rest_; }

    std::string_view take(std::size_t count) {
        if (count > rest_.size()) throw CodecError(ends_early);
        const std::string_view taken = rest_.substr(0, count);
        rest_.remove_prefix(count);
        return taken;
    }

    /// Up to the next line feed, which is dropped.
    std::string_view line() {
        const std::string_view text = take(rest_.find('\n'));
        take(1);
        return text;
    }

    std::uint32_t byte() { return static_cast<unsigned char>(take(1).front()); }

    std::uint32_t little_endian(int bytes) {
        std::uint32_t value = 0;
        for (int i = 0; i < bytes; ++i) value |= byte() << (8 * i);
        return value;
    }

    std::uint32_t big_endian(int bytes) {
        std::uint32_t value = 0;
        for (int i = 0; i < bytes; ++i) value = value << 8 | byte();
        return value;
    }

private:
    std::string_view rest_;
};

inline std::string big_endian_bytes(std::uint32_t value, int count) {
    std::string bytes;
    while (count-- > 0) bytes += static_cast<char>(value >> (8 * count));
    return bytes;
}

inline std::string little_endian_bytes(std::uint32_t value, int count) {
    const std::string bytes = big_endian_bytes(value, count);
    return {bytes.rbegin(), bytes.rend()};
}

/// Changes the byte order of each value of `size` bytes.
inline void reverse_each(std::span<std::byte> values, std::size_t size) {
    if (size == 2)
        for (std::size_t i = 0; i + 1 < values.size(); i += 2) std::swap(values[i], values[i + 1]);
    if (size > 2)
        for (std::size_t i = 0; i + size <= values.size(); i += size)
            std::ranges::reverse(values.subspan(i, size));
}

}  // namespace pixvet
