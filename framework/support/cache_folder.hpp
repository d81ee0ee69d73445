#pragma once

#include <filesystem>

namespace pixvet {

/// That of Cache::of_user(); empty if there is none.
std::filesystem::path user_cache_folder();

}  // namespace pixvet
