#pragma once

#include <filesystem>
#include <optional>

// Where the other parts of this copy of pixvet are, wherever it has been moved.

namespace pixvet {

/// The folder of pixvet's programs: the running one's, or that of those that came with libpixvet.so.
std::filesystem::path program_folder();

/// A module in lib/pixvet, whether or not it is there.
std::filesystem::path module_file(const char* name);

/// The OpenCL layer of `pixvet watch`.
inline std::filesystem::path layer_file() {
    return module_file("pixvet-layer.so");
}

/// The folder that find_package(pixvet) needs, if this copy has one.
std::optional<std::filesystem::path> cmake_package_folder();

}  // namespace pixvet
