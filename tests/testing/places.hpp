#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "support/temporary_folder.hpp"

namespace pixvet::testing {

using ScratchFolder = TemporaryFolder;

/// A folder of other people's pictures, such as "photos", if there is a `../shared/images` that has it.
std::optional<std::filesystem::path> outside_images(std::string_view name);

}  // namespace pixvet::testing
