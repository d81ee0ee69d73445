#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace pixvet {

/// Owns a POSIX file descriptor. A call that returns false leaves the cause in errno.
class Descriptor {
public:
    explicit Descriptor(int number) : number_(number) {}
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor() { close(); }

    explicit operator bool() const { return number_ >= 0; }
    int get() const { return number_; }
    void close();

    /// Appends to `bytes` until the end, or until it holds more than `limit`.
    bool read_all(std::string& bytes, std::size_t limit) const;
    bool write_all(std::string_view bytes) const;

private:
    int number_;
};

/// For a descriptor that is not owned. Waits even if a pipe's other user has made it non-blocking.
bool write_all(int descriptor, std::string_view bytes);

/// errno in words.
std::string last_error();

}  // namespace pixvet
