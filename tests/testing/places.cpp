#include "testing/places.hpp"

namespace pixvet::testing {

namespace fs = std::filesystem;

std::optional<fs::path> outside_images(std::string_view name) {
    fs::path folder = fs::path("../shared/images") / name;
    if (!fs::is_directory(folder)) return std::nullopt;
    return folder;
}

}  // namespace pixvet::testing
