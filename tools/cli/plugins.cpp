#include "plugins.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <pixvet/error.hpp>
#include <pixvet/plugin.hpp>
#include <sstream>

#include "support/process.hpp"

namespace pixvet::cli {
namespace {

namespace fs = std::filesystem;

/// A folder stands for the .so files in it.
std::vector<fs::path> plugins_at(const fs::path& place) {
    std::error_code error;
    if (!fs::is_directory(place, error)) return {place};
    std::vector<fs::path> files;
    for (const fs::directory_entry& entry : fs::directory_iterator(place, error))
        if (entry.path().extension() == ".so") files.push_back(entry.path());
    if (error)
        throw InputError(fmt::format("cannot list the plugins in '{}': {}", place.string(), error.message()));
    std::ranges::sort(files);
    return files;
}

}  // namespace

void load_requested_plugins(const std::vector<std::string>& files) {
    for (const std::string& file : files) load_plugin(file);

    std::istringstream places(environment("PIXVET_PLUGIN_PATH"));
    for (std::string place; std::getline(places, place, ':');) {
        if (place.empty()) continue;
        try {
            for (const fs::path& file : plugins_at(place)) load_plugin(file);
        } catch (const InputError& error) {
            throw InputError(fmt::format("{}\n  note: PIXVET_PLUGIN_PATH names '{}'", error.what(), place));
        }
    }
}

}  // namespace pixvet::cli
