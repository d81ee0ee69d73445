#pragma once

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

namespace pixvet::testing {

/// The variables that add the device "mock device": ocl-icd reads the first, and other loaders the second.
inline std::vector<std::pair<std::string, std::string>> mock_environment(
    const std::filesystem::path& programs) {
    const std::string library = programs / "mock-driver.so";
    return {{"OCL_ICD_VENDORS", library}, {"OCL_ICD_FILENAMES", library}};
}

}  // namespace pixvet::testing
