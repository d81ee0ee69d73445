#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "jobs/batch/inputs.hpp"

namespace pixvet {

struct Job {
    std::string input;  ///< empty if the chain needs none
    std::vector<std::string> outputs;
    std::size_t frame = 0;                       ///< its place in the whole batch, whichever shard has it
    bool is_in_place = false;                    ///< an output replaces something that it reads
    std::vector<std::string> sides{};            ///< the further files that it reads
    std::vector<std::string> patterned_sides{};  ///< those of them that a pattern names
};

/// Whether the name has a placeholder.
bool is_pattern(const std::string& output);

/// The folder that all of a pattern's files lie below, or ".".
std::filesystem::path fixed_folder(const std::string& pattern);

/// Gives each input an output for each pattern, with {stem}, {ext} and {dir} replaced, and creates nothing.
/// Throws InputError if an output is another output too, or is read by another job, as are the files of
/// `sides`, which may be patterns too. "-" is no file. The time is linear in the number of inputs.
std::vector<Job> plan_jobs(const std::vector<BatchInput>& inputs, const std::vector<std::string>& patterns,
                           const std::vector<std::string>& sides);

/// The outermost of the folders above `file` that do not exist.
std::optional<std::filesystem::path> first_missing_folder(const std::filesystem::path& file);

}  // namespace pixvet
