#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <thread>
#include <vector>

namespace pixvet {

using Seconds = std::chrono::duration<double>;

/// How long a launch may take, unless the user says otherwise.
constexpr Seconds default_timeout{600};

/// Makes calls that may never return, on a thread of its own, so that the caller can give up on them. Neither
/// side polls, so any number of calls in a row cost two wake-ups. For one caller at a time.
class Watchdog {
public:
    Watchdog();
    Watchdog(const Watchdog&) = delete;
    Watchdog& operator=(const Watchdog&) = delete;
    ~Watchdog();

    /// Makes the calls in turn, each within `limit`. One that throws is the last, and this throws the same.
    /// Returns the place of one that did not return in time. That is left running, no later one is made, and
    /// this may not be used again. The process is then ended by force if its exit() stalls, as a driver's
    /// clean-up may.
    std::optional<std::size_t> run(std::vector<std::function<void()>> calls, Seconds limit);

private:
    struct Mailbox;

    std::shared_ptr<Mailbox> mailbox_;
    std::thread thread_;
    bool gave_up_ = false;
};

}  // namespace pixvet
