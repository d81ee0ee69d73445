#pragma once

#include <sys/types.h>

#include <csignal>
#include <optional>
#include <string>
#include <vector>

#include "support/descriptor.hpp"

namespace pixvet::watch {

/// A command that runs with the layer. While this lives, it takes the signals that would end this process,
/// and adopts the command's orphans.
class Child {
public:
    /// It has this process's streams, unless it is `quiet`. Throws InputError if it cannot be started.
    Child(const std::vector<std::string>& command, const std::string& watch_folder, bool quiet);

    /// Becomes readable when there is something for take_signals().
    int descriptor() const { return signals_.file.get(); }
    void take_signals();

    /// As a shell gives it, once the command has ended.
    std::optional<int> status() const { return status_; }
    bool has_descendants() const { return has_descendants_; }
    bool was_asked_to_stop() const { return was_asked_to_stop_; }

private:
    struct Signals {
        Signals();
        Signals(const Signals&) = delete;
        Signals& operator=(const Signals&) = delete;
        ~Signals();

        sigset_t before{};
        Descriptor file;
    };

    Signals signals_;
    pid_t id_ = 0;
    std::optional<int> status_;
    bool has_descendants_ = true;
    bool was_asked_to_stop_ = false;
};

}  // namespace pixvet::watch
