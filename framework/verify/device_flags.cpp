#include "verify/device_flags.hpp"

#include <fmt/core.h>

#include "support/text.hpp"

namespace pixvet {

std::string device_flags(const EngineOptions& engine, const std::vector<std::string>& plugins) {
    std::string flags;
    for (const std::string& plugin : plugins) flags += " --plugin " + path_for_shell(plugin);
    if (!engine.device.empty()) flags += " --device " + for_shell(engine.device);
    if (engine.timeout_seconds != EngineOptions{}.timeout_seconds)
        flags += fmt::format(" --timeout {}", engine.timeout_seconds);
    return flags;
}

}  // namespace pixvet
