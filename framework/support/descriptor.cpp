#include "support/descriptor.hpp"

#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>

namespace pixvet {

void Descriptor::close() {
    if (number_ >= 0) ::close(number_);
    number_ = -1;
}

bool Descriptor::read_all(std::string& bytes, std::size_t limit) const {
    std::array<char, 1 << 16> chunk{};
    while (bytes.size() <= limit) {
        const ssize_t count = read(number_, chunk.data(), chunk.size());
        if (count == 0) break;
        if (count > 0) bytes.append(chunk.data(), count);
        if (count < 0 && errno != EINTR) return false;
    }
    return true;
}

bool Descriptor::write_all(std::string_view bytes) const {
    return number_ >= 0 && pixvet::write_all(number_, bytes);
}

bool write_all(int descriptor, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t count = write(descriptor, bytes.data(), bytes.size());
        if (count >= 0) {
            bytes.remove_prefix(count);
        } else if (errno == EAGAIN) {
            pollfd ready{descriptor, POLLOUT, 0};
            poll(&ready, 1, -1);
        } else if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

std::string last_error() {
    return std::generic_category().message(errno);
}

}  // namespace pixvet
