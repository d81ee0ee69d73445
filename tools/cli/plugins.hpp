#pragma once

#include <string>
#include <vector>

namespace pixvet::cli {

/// Loads the plugins that a user asks for: `files`, then those of PIXVET_PLUGIN_PATH. Throws as load_plugin()
/// does.
void load_requested_plugins(const std::vector<std::string>& files);

}  // namespace pixvet::cli
