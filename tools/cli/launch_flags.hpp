#pragma once

#include <string>
#include <vector>

namespace pixvet {
struct Launch;
struct Signature;
}  // namespace pixvet

namespace pixvet::cli {

/// The flags of `check` that describe a launch, as they were typed.
struct LaunchFlags {
    std::string size;
    std::string pixel;
    std::vector<std::string> images;
    std::vector<std::string> numbers;
    std::vector<std::string> buffers;
    std::vector<std::string> samplers;
    std::string global;
    std::string local;
    std::string offset;
};

/// An argument that does not suit the kernel is kept, for the checker to report. Throws InputError for a flag
/// that cannot be read.
Launch launch_for(const LaunchFlags& flags, const Signature& signature);

/// The words that give a launch again. It has a range, and each image a size, a format and an id.
std::vector<std::string> flags_for(const Launch& launch, const Signature& signature);

}  // namespace pixvet::cli
