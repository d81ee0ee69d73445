#include <fmt/core.h>

#include "commands.hpp"
#include "support/text.hpp"

namespace pixvet::cli {

std::string device_flags(const CommonOptions& options) {
    std::string flags;
    for (const std::string& plugin : options.plugins) flags += " --plugin " + path_for_shell(plugin);
    if (!options.device.empty()) flags += " --device " + for_shell(options.device);
    if (options.timeout != default_timeout.count()) flags += fmt::format(" --timeout {}", options.timeout);
    return flags;
}

}  // namespace pixvet::cli
