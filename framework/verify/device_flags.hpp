#pragma once

#include <pixvet/engine.hpp>
#include <string>
#include <vector>

namespace pixvet {

/// The flags that give a command the same plugins, device and timeout, each after a blank.
std::string device_flags(const EngineOptions& engine, const std::vector<std::string>& plugins);

}  // namespace pixvet
