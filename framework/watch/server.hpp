#pragma once

#include <functional>
#include <string>
#include <vector>

#include "support/temporary_folder.hpp"
#include "watch/channel.hpp"
#include "watch/protocol.hpp"

namespace pixvet::watch {

struct Ending {
    int status = 0;     ///< as a shell gives it: 128 and the signal's number, if one killed the command
    int processes = 0;  ///< that loaded the layer
    bool left_others = false;  ///< processes that the command started are still running
};

/// Runs commands with the layer, and answers their processes one request at a time.
class Server {
public:
    using Answerer = std::function<Reply(const Request&)>;

    /// Throws SystemError, as when the layer is missing.
    Server();

    const Counters& counters() const { return counters_; }

    /// Returns once the command has ended, and those of its descendants that use OpenCL. `on_wait` is told if
    /// they outlive it, and `on_turn` several times a second. A signal that is sent to this process goes on
    /// to the command. Throws InputError if it cannot be started.
    Ending run(const std::vector<std::string>& command, const Answerer& answer,
               const std::function<void()>& on_wait, const std::function<void()>& on_turn);

    /// Whether the loader that this program finds takes the layer. It is also false if there is no driver.
    bool loader_takes_layer();

private:
    TemporaryFolder folder_;
    Counters counters_;
    Descriptor listener_;
};

}  // namespace pixvet::watch
