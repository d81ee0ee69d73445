#pragma once

#include <sys/un.h>

#include <cstdint>
#include <string>

#include "compiler/client/guarded.hpp"
#include "support/descriptor.hpp"

// What both ends of a watch use to reach each other. Each takes the watch's folder.

namespace pixvet::watch {

/// The longest folder name that fits a socket's address.
constexpr std::size_t longest_folder = sizeof(sockaddr_un::sun_path) - 16;

sockaddr_un socket_address(const std::string& folder);

/// Raises no SIGPIPE. Returns false if the other end has gone.
bool send_all(const Descriptor& connection, std::string_view bytes);

/// Counts of launches, in a file that every process maps. A repeat then costs no message, and is not lost if
/// its process is killed. The records of guards lie there too.
class Counters {
public:
    static constexpr int count = 1 << 16;
    /// One more, for the launches that a process could not report.
    static constexpr int lost = count;
    static constexpr int slots = 1 << 14;

    Counters(const std::string& folder, bool creates);
    Counters(const Counters&) = delete;
    Counters& operator=(const Counters&) = delete;
    ~Counters();

    /// False if the file could not be mapped.
    explicit operator bool() const { return cells_ != nullptr; }

    void add_one(int counter) const;
    std::int64_t value(int counter) const;
    /// A driver may write it at any time.
    GuardRecord* slot(int index) const { return reinterpret_cast<GuardRecord*>(cells_ + lost + 1) + index; }

private:
    std::int64_t* cells_ = nullptr;
};

}  // namespace pixvet::watch
