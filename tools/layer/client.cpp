#include "client.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdlib>

#include "layer.hpp"
#include "watch/channel.hpp"

namespace pixvet::layer {
namespace {

struct Client {
    sockaddr_un address{};
    std::optional<watch::Counters> counters;
    std::atomic<bool> has_complained = false;
};

std::optional<watch::Reply> exchange(const watch::Request& request) {
    constexpr std::size_t longest_reply = 1 << 26;
    const sockaddr_un& address = everlasting<Client>().address;
    const Descriptor connection(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
    while (::connect(connection.get(), reinterpret_cast<const sockaddr*>(&address), sizeof(address)) != 0)
        if (errno != EINTR) return std::nullopt;
    std::string reply;
    if (!watch::send_all(connection, encode(request)) || shutdown(connection.get(), SHUT_WR) != 0 ||
        !connection.read_all(reply, longest_reply))
        return std::nullopt;
    return watch::decode_reply(reply);
}

void complain() {
    if (everlasting<Client>().has_complained.exchange(true)) return;
    write_all(STDERR_FILENO, std::string("pixvet: warning: '") + program_invocation_short_name +
                                 "' cannot reach 'pixvet watch', so its launches run without a check\n");
}

}  // namespace

bool connect() {
    const char* folder = std::getenv(watch::folder_variable);
    if (folder == nullptr) return false;
    auto& client = everlasting<Client>();
    client.address = watch::socket_address(folder);
    if (!client.counters.emplace(folder, false)) complain();
    return *client.counters && ask(watch::Hello{});
}

std::optional<watch::Reply> ask(const watch::Request& request) {
    std::optional<watch::Reply> reply = exchange(request);
    if (!reply) complain();
    return reply;
}

void count_lost() {
    everlasting<Client>().counters->add_one(watch::Counters::lost);
}

GuardRecord* guard_slot(int slot) {
    return everlasting<Client>().counters->slot(slot);
}

void count_repeat(int counter) {
    everlasting<Client>().counters->add_one(counter);
}

}  // namespace pixvet::layer
