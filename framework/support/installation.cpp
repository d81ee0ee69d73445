#include "support/installation.hpp"

#include <cstdint>
#include <fstream>
#include <sstream>

namespace pixvet {
namespace {

namespace fs = std::filesystem;

/// The program or library that this code is in. The kernel's name for it, unlike the dynamic loader's, is
/// absolute and free of links.
fs::path own_file() {
    const auto address = reinterpret_cast<std::uintptr_t>(&own_file);
    std::ifstream maps("/proc/self/maps");
    for (std::string line; std::getline(maps, line);) {
        std::uintptr_t begin = 0;
        std::uintptr_t end = 0;
        char dash = 0;
        std::istringstream(line) >> std::hex >> begin >> dash >> end;
        if (begin <= address && address < end) return line.substr(std::min(line.find('/'), line.size()));
    }
    return {};
}

/// A build tree and a bundle have bin and lib side by side. An installation has what it was configured with.
fs::path holder_of(const char* file, const fs::path& from, const char* as_built, const char* as_installed) {
    std::error_code ignored;
    return (from / (fs::exists(from / as_built / file, ignored) ? as_built : as_installed))
        .lexically_normal();
}

}  // namespace

fs::path program_folder() {
    std::error_code ignored;
    const fs::path program = fs::read_symlink("/proc/self/exe", ignored);
    const fs::path self = own_file();
    if (!self.filename().string().starts_with("libpixvet")) return program.parent_path();
    return holder_of("pixvet-helper", self.parent_path(), "../bin", PIXVET_LIB_TO_BIN);
}

fs::path module_file(const char* name) {
    return holder_of(name, program_folder(), "../lib/pixvet", PIXVET_BIN_TO_LIB "/pixvet") / name;
}

std::optional<fs::path> cmake_package_folder() {
    constexpr const char* config = "pixvet-config.cmake";
    const fs::path folder =
        holder_of(config, program_folder(), "../lib/cmake/pixvet", PIXVET_BIN_TO_LIB "/cmake/pixvet");
    std::error_code ignored;
    return fs::exists(folder / config, ignored) ? std::optional(folder) : std::nullopt;
}

}  // namespace pixvet
