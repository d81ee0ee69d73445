#include "support/process.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <limits>
#include <pixvet/error.hpp>
#include <thread>

#include "support/descriptor.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

/// The child's streams are files in memory, so that neither side can block on the other.
Descriptor memory_file() {
    return Descriptor(memfd_create("pixvet", MFD_CLOEXEC));
}

std::string contents(const Descriptor& file) {
    std::string bytes;
    if (lseek(file.get(), 0, SEEK_SET) != 0 || !file.read_all(bytes, std::numeric_limits<int>::max()))
        throw SystemError("cannot read a child process's output: " + last_error());
    return bytes;
}

/// As exec takes them, with a null pointer at the end.
std::vector<char*> pointers_to(std::vector<std::string>& words) {
    std::vector<char*> pointers;
    pointers.reserve(words.size() + 1);
    for (std::string& word : words) pointers.push_back(word.data());
    pointers.push_back(nullptr);
    return pointers;
}

std::vector<std::string> environment_with(const std::map<std::string, std::string>& variables) {
    std::vector<std::string> entries;
    for (char** entry = environ; *entry != nullptr; ++entry)
        if (const std::string text = *entry; !variables.contains(text.substr(0, text.find('='))))
            entries.push_back(text);
    for (const auto& [name, value] : variables) entries.push_back(fmt::format("{}={}", name, value));
    return entries;
}

/// 0 if it cannot be told.
std::int64_t resident_bytes(pid_t process) {
    std::string pages;
    const Descriptor file(open(fmt::format("/proc/{}/statm", process).c_str(), O_RDONLY | O_CLOEXEC));
    if (!file || !file.read_all(pages, 256)) return 0;
    const std::vector<std::string_view> fields = split(pages, " ");
    return fields.size() < 2 ? 0 : parse_number<std::int64_t>(fields[1]).value_or(0) * sysconf(_SC_PAGESIZE);
}

/// A process with its streams. It is killed if it outlasts this.
class Child {
public:
    explicit Child(std::string name) : name_(std::move(name)) {}
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;
    ~Child() {
        if (id_ && kill(*id_, SIGKILL) == 0) waitpid(*id_, nullptr, 0);
    }

    bool is_alive() const { return id_.has_value(); }

    /// Empties its output too.
    void give(std::string_view input) const {
        const auto is_emptied = [](const Descriptor& file) {
            return ftruncate(file.get(), 0) == 0 && lseek(file.get(), 0, SEEK_SET) == 0;
        };
        if (!is_emptied(in_) || !is_emptied(out_) || !is_emptied(errors_) || !in_.write_all(input) ||
            lseek(in_.get(), 0, SEEK_SET) != 0)
            throw cannot("start");
    }

    void start(const std::vector<std::string>& command, std::optional<int> channel = std::nullopt) {
        SpawnSettings settings{.streams = {in_.get(), out_.get(), errors_.get()}};
        if (channel) settings.streams.push_back(*channel);
        id_ = spawn(command, settings);
        if (!id_) throw cannot("start");
    }

    /// Until it ends, or sends a byte on the channel.
    ProcessResult await(std::chrono::milliseconds limit, std::int64_t most_bytes, int channel = -1) {
        using Clock = std::chrono::steady_clock;
        const Clock::time_point begun = Clock::now();
        ProcessResult result;
        Clock::time_point killed;
        int status = 0;
        for (const pid_t child = *id_; id_;) {
            const pid_t ended = waitpid(child, &status, WNOHANG);
            if (ended != 0) id_.reset();
            if (ended == child) break;
            if (ended < 0) throw cannot("wait for");
            const Clock::duration taken = Clock::now() - begun;
            if (!result.timed_out && !result.out_of_memory) {
                result.timed_out = taken > limit;
                result.out_of_memory = most_bytes > 0 && resident_bytes(child) > most_bytes;
                if (result.timed_out || result.out_of_memory) kill(child, SIGKILL);
                if (char byte = 0;
                    !result.timed_out && !result.out_of_memory && recv(channel, &byte, 1, MSG_DONTWAIT) == 1)
                    break;
                killed = Clock::now();
            } else if (Clock::now() - killed > std::chrono::seconds(5)) {
                status = SIGKILL;  // a process that is stuck in a kernel driver does not die
                id_.reset();
            }
            // Pauses grow with the wait, and so add about 1% to it.
            std::this_thread::sleep_for(std::clamp<Clock::duration>(
                taken / 50, std::chrono::microseconds(200), std::chrono::milliseconds(20)));
        }
        result.status = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
        result.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
        result.output = contents(out_);
        result.errors = contents(errors_);
        return result;
    }

private:
    SystemError cannot(const char* what) const {
        return SystemError(fmt::format("cannot {} '{}': {}", what, name_, last_error()));
    }

    std::string name_;
    Descriptor in_ = memory_file();
    Descriptor out_ = memory_file();
    Descriptor errors_ = memory_file();
    std::optional<pid_t> id_;
};

}  // namespace

std::string ProcessResult::ending() const {
    if (timed_out) return "ran out of time";
    if (out_of_memory) return "ran out of memory";
    if (signal != 0)
        return fmt::format("was killed by signal {} ({})", signal,
                           sigdescr_np(signal) != nullptr ? sigdescr_np(signal) : "unknown");
    return fmt::format("ended with status {}", status);
}

std::optional<pid_t> spawn(const std::vector<std::string>& command, const SpawnSettings& settings) {
    std::vector<std::string> words = command;
    std::vector<std::string> entries = environment_with(settings.variables);
    const std::vector<char*> argv = pointers_to(words);
    const std::vector<char*> envp = pointers_to(entries);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < std::ssize(settings.streams); ++i)
        posix_spawn_file_actions_adddup2(&actions, settings.streams[i], i);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    if (settings.blocked_signals) {
        posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
        posix_spawnattr_setsigmask(&attributes, &*settings.blocked_signals);
    }
    pid_t child = 0;
    const int error = posix_spawnp(&child, argv[0], &actions, &attributes, argv.data(), envp.data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    errno = error;
    return error == 0 ? std::optional(child) : std::nullopt;
}

ProcessResult run_process(const std::vector<std::string>& command, std::string_view input,
                          std::chrono::milliseconds limit, std::int64_t most_bytes) {
    Child child(command[0]);
    child.give(input);
    child.start(command);
    return child.await(limit, most_bytes);
}

struct Coprocess::Running : Child {
    using Child::Child;
    std::optional<Descriptor> socket;
};

Coprocess::Coprocess(std::vector<std::string> command) : command_(std::move(command)) {}

Coprocess::~Coprocess() = default;

ProcessResult Coprocess::run(const std::string& line, std::string_view input, std::chrono::milliseconds limit,
                             std::int64_t most_bytes) {
    if (!running_ || !running_->is_alive()) running_ = std::make_unique<Running>(command_[0]);
    running_->give(input);
    if (!running_->is_alive()) {
        std::array ends{-1, -1};
        if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
            throw SystemError("cannot connect to a child process: " + last_error());
        running_->socket.emplace(ends[0]);
        running_->start(command_, Descriptor(ends[1]).get());
    }
    // If it has died, the wait will tell.
    send(running_->socket->get(), (line + '\n').c_str(), line.size() + 1, MSG_NOSIGNAL);
    return running_->await(limit, most_bytes, running_->socket->get());
}

void act_as_helper() {
    const rlimit none{};
    setrlimit(RLIMIT_CORE, &none);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

std::string environment(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

std::int64_t positive_setting(const char* name, std::int64_t otherwise) {
    const std::string text = environment(name);
    if (text.empty()) return otherwise;
    const int value = parse_number<int>(text).value_or(0);
    if (value <= 0)
        throw InputError(fmt::format("{} is '{}', which is no positive whole number", name, text));
    return value;
}

}  // namespace pixvet
