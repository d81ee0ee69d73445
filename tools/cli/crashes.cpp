#include "crashes.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <tuple>

#include "status.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace pixvet::cli {
namespace {

std::array<char, 1024> crash_message;  // a signal handler cannot put a message together

/// Drivers do their work on other threads than the first and those that pixvet starts. A crash on those is
/// pixvet's own, and takes its course.
void on_crash(int signal) {
    if (gettid() == getpid() || is_own_thread()) {
        std::signal(signal, SIG_DFL);
        std::raise(signal);
        return;
    }
    std::ignore = write(STDERR_FILENO, crash_message.data(), std::strlen(crash_message.data()));
    _exit(system_failure);
}

}  // namespace

void report_crashes(const DeviceDescription& device) {
    static std::vector<std::string> names;
    names.push_back(fmt::format("{} ({}, driver {})", device.name, device.platform, device.driver));
    fmt::format_to_n(crash_message.data(), crash_message.size() - 1,
                     "pixvet: error: a crash, most likely in the driver of {}\n"
                     "  help: update the driver, or try --no-optimize or another --device\n",
                     join_words(names, "or"));
    for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGABRT}) std::signal(signal, on_crash);
}

}  // namespace pixvet::cli
