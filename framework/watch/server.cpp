#include "watch/server.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <list>
#include <pixvet/error.hpp>
#include <set>
#include <utility>

#include "support/process.hpp"
#include "support/stopwatch.hpp"
#include "watch/child.hpp"

namespace pixvet::watch {
namespace {

namespace fs = std::filesystem;

fs::path place_for_folder() {
    std::error_code error;
    const fs::path usual = fs::temp_directory_path(error);
    return error || fs::absolute(usual / "pixvet-XXXXXX").string().size() > longest_folder ? "/tmp" : usual;
}

/// The processes of one command, and their requests.
class Switchboard {
public:
    Switchboard(const Descriptor& listener, const Server::Answerer& answer)
        : listener_(listener), answer_(answer) {}

    /// Waits for a request, for a signal, or a little while. A caller that is stopped holds up no other.
    void serve(Child& child) {
        constexpr int patience_ms = 100;
        std::vector<pollfd> files{{child.descriptor(), POLLIN}, {listener_.get(), POLLIN}};
        for (const Call& call : calls_) files.push_back({call.connection.get(), POLLIN});
        poll(files.data(), files.size(), patience_ms);
        for (int number = 0; (number = accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC)) >= 0;)
            calls_.emplace_back(number);
        calls_.remove_if([&](Call& call) { return proceed(call); });
        child.take_signals();
    }

    int greetings() const { return greetings_; }

    bool has_living_caller() {
        std::erase_if(callers_, [](pid_t id) { return id <= 0 || kill(id, 0) != 0; });
        return !callers_.empty();
    }

private:
    struct Call {
        explicit Call(int number) : connection(number) {}
        Descriptor connection;
        std::string bytes;
    };

    /// Returns whether the call is over.
    bool proceed(Call& call) {
        ssize_t count = 0;
        while ((count = recv(call.connection.get(), chunk_.data(), chunk_.size(), MSG_DONTWAIT)) > 0)
            call.bytes.append(chunk_.data(), count);
        if (count < 0) return errno != EAGAIN && errno != EINTR;
        const std::optional<Request> request = decode_request(call.bytes);
        if (!request) return true;
        ucred caller{};
        socklen_t size = sizeof(caller);
        if (getsockopt(call.connection.get(), SOL_SOCKET, SO_PEERCRED, &caller, &size) == 0)
            callers_.insert(caller.pid);
        greetings_ += std::holds_alternative<Hello>(*request) ? 1 : 0;
        send_all(call.connection, encode(answer_(*request)));
        // A process that the caller has forked meanwhile may hold the connection too.
        shutdown(call.connection.get(), SHUT_RDWR);
        return true;
    }

    const Descriptor& listener_;
    const Server::Answerer& answer_;
    std::list<Call> calls_;
    std::set<pid_t> callers_;
    std::array<char, 1 << 16> chunk_{};
    int greetings_ = 0;
};

}  // namespace

Server::Server()
    : folder_(place_for_folder()),
      counters_(folder_.path(), true),
      listener_(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0)) {
    const sockaddr_un address = socket_address(folder_.path());
    if (!counters_ || !listener_ ||
        bind(listener_.get(), reinterpret_cast<const sockaddr*>(&address), sizeof(address)) != 0 ||
        listen(listener_.get(), SOMAXCONN) != 0)
        throw SystemError(fmt::format("cannot listen in '{}': {}", folder_.path().string(), last_error()));
    const std::string layer = layer_file();
    if (access(layer.c_str(), R_OK) != 0)
        throw SystemError(fmt::format("cannot find '{}', which watches a program: {}", layer, last_error()));
    if (layer.find(':') != std::string::npos)
        throw SystemError(
            fmt::format("OPENCL_LAYERS cannot name '{}': move pixvet to a path with no colon", layer));
}

Ending Server::run(const std::vector<std::string>& command, const Answerer& answer,
                   const std::function<void()>& on_wait, const std::function<void()>& on_turn) {
    // A launcher may leave its program to start in the background. Others leave daemons, which never end.
    constexpr double grace_ms = 2000;
    Child child(command, folder_.path(), false);
    Switchboard board(listener_, answer);
    for (; !child.status(); on_turn()) board.serve(child);
    bool has_told = false;
    for (Stopwatch idle;
         child.has_descendants() && !child.was_asked_to_stop() && idle.milliseconds() < grace_ms;) {
        board.serve(child);
        on_turn();
        if (!board.has_living_caller()) continue;
        if (!std::exchange(has_told, true)) on_wait();
        idle = {};
    }
    return {*child.status(), board.greetings(), child.has_descendants()};
}

bool Server::loader_takes_layer() {
    Child child({program_folder() / "pixvet", "devices"}, folder_.path(), true);
    const Answerer answer = [](const Request&) { return Reply{}; };
    Switchboard board(listener_, answer);
    while (!child.status()) board.serve(child);
    return board.greetings() > 0;
}

}  // namespace pixvet::watch
