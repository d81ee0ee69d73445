#include "support/process.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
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

pid_t spawn(const std::vector<std::string>& command, const std::array<int, 3>& streams) {
    std::vector<std::string> words = command;
    const std::vector<char*> argv = pointers_to(words);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < 3; ++i) posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    pid_t child = 0;
    const int error = posix_spawnp(&child, argv[0], &actions, nullptr, argv.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    errno = error;
    if (error != 0) throw SystemError(fmt::format("cannot start '{}': {}", command[0], last_error()));
    return child;
}

/// 0 if it cannot be told.
std::int64_t resident_bytes(pid_t process) {
    std::string pages;
    const Descriptor file(open(fmt::format("/proc/{}/statm", process).c_str(), O_RDONLY | O_CLOEXEC));
    if (!file || !file.read_all(pages, 256)) return 0;
    const std::vector<std::string_view> fields = split(pages, " ");
    return fields.size() < 2 ? 0 : parse_number<std::int64_t>(fields[1]).value_or(0) * sysconf(_SC_PAGESIZE);
}

}  // namespace

std::string ProcessResult::ending() const {
    if (timed_out) return "ran out of time";
    if (out_of_memory) return "ran out of memory";
    if (signal != 0)
        return fmt::format("was killed by signal {} ({})", signal,
                           sigdescr_np(signal) != nullptr ? sigdescr_np(signal) : "unknown");
    return fmt::format("ended with status {}", status);
}

ProcessResult run_process(const std::vector<std::string>& command, std::string_view input,
                          std::chrono::milliseconds limit, std::int64_t most_bytes) {
    const Descriptor in = memory_file();
    const Descriptor out = memory_file();
    const Descriptor errors = memory_file();
    if (!out || !errors || !in.write_all(input) || lseek(in.get(), 0, SEEK_SET) != 0)
        throw SystemError(fmt::format("cannot start '{}': {}", command[0], last_error()));
    const pid_t child = spawn(command, {in.get(), out.get(), errors.get()});

    using Clock = std::chrono::steady_clock;
    const Clock::time_point start = Clock::now();
    ProcessResult result;
    Clock::time_point killed;
    int status = 0;
    for (;;) {
        const pid_t ended = waitpid(child, &status, WNOHANG);
        if (ended == child) break;
        if (ended < 0 && errno != EINTR)
            throw SystemError(fmt::format("cannot wait for '{}': {}", command[0], last_error()));
        const Clock::duration taken = Clock::now() - start;
        if (!result.timed_out && !result.out_of_memory) {
            result.timed_out = taken > limit;
            result.out_of_memory = most_bytes > 0 && resident_bytes(child) > most_bytes;
            if (result.timed_out || result.out_of_memory) kill(child, SIGKILL);
            killed = Clock::now();
        } else if (Clock::now() - killed > std::chrono::seconds(5)) {
            status = SIGKILL;  // a process that is stuck in a kernel driver does not die
            break;
        }
        // Pauses grow with the wait, and so add about 1% to it.
        std::this_thread::sleep_for(std::clamp<Clock::duration>(taken / 50, std::chrono::microseconds(200),
                                                                std::chrono::milliseconds(20)));
    }
    result.status = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
    result.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    result.output = contents(out);
    result.errors = contents(errors);
    return result;
}

void act_as_helper() {
    const rlimit none{};
    setrlimit(RLIMIT_CORE, &none);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

std::vector<char*> pointers_to(std::vector<std::string>& words) {
    std::vector<char*> pointers;
    pointers.reserve(words.size() + 1);
    for (std::string& word : words) pointers.push_back(word.data());
    pointers.push_back(nullptr);
    return pointers;
}

std::string environment(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

}  // namespace pixvet
