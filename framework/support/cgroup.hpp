#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace pixvet {

/// The least limit on memory of this process's control group and those above it, as a container or a Slurm
/// job has. Both versions of cgroups count. `root` is for tests.
std::optional<std::int64_t> cgroup_memory_limit(const std::filesystem::path& root = "/");

}  // namespace pixvet
