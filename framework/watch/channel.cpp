#include "watch/channel.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>

#include <atomic>
#include <cerrno>

#include "watch/protocol.hpp"

namespace pixvet::watch {
namespace {

constexpr std::size_t file_bytes =
    (Counters::lost + 1) * sizeof(std::int64_t) + Counters::slots * sizeof(GuardRecord);

}  // namespace

sockaddr_un socket_address(const std::string& folder) {
    sockaddr_un address{.sun_family = AF_UNIX};
    (folder + '/' + socket_name).copy(address.sun_path, sizeof(address.sun_path) - 1);
    return address;
}

bool send_all(const Descriptor& connection, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t count = send(connection.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR) return false;
        if (count > 0) bytes.remove_prefix(count);
    }
    return true;
}

Counters::Counters(const std::string& folder, bool creates) {
    const Descriptor file(
        open((folder + '/' + counters_name).c_str(), O_RDWR | O_CLOEXEC | (creates ? O_CREAT : 0), 0600));
    // Room is taken now, since a write to a hole on a full disk would kill the watched process.
    if (!file) return;
    errno = creates ? posix_fallocate(file.get(), 0, file_bytes) : 0;
    if (errno != 0) return;
    void* cells = mmap(nullptr, file_bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), 0);
    if (cells != MAP_FAILED) cells_ = static_cast<std::int64_t*>(cells);
}

Counters::~Counters() {
    if (cells_ != nullptr) munmap(cells_, file_bytes);
}

void Counters::add_one(int counter) const {
    std::atomic_ref(cells_[counter]).fetch_add(1, std::memory_order_relaxed);
}

std::int64_t Counters::value(int counter) const {
    return std::atomic_ref(cells_[counter]).load(std::memory_order_relaxed);
}

}  // namespace pixvet::watch
