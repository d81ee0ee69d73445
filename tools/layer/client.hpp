#pragma once

#include <optional>

#include "watch/channel.hpp"
#include "watch/protocol.hpp"

// The layer's side of the channel to `pixvet watch`. Any thread may use it.

namespace pixvet::layer {

/// Returns false if the process is not being watched.
bool connect();

/// Waits for the reply. If there is none, the watch has ended, which is said once on the standard error.
std::optional<watch::Reply> ask(const watch::Request& request);

void count_repeat(int counter);

/// Where the watch looks for what a guard has caught.
GuardRecord* guard_slot(int slot);

/// For a launch that the watch has not heard of.
void count_lost();

}  // namespace pixvet::layer
