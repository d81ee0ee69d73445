#pragma once

#include <filesystem>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "jobs/batch/jobs.hpp"
#include "support/descriptor.hpp"

namespace pixvet {

/// A text that changes when the file is written or replaced. Nothing unless it is a plain file.
std::optional<std::string> stamp_of(const std::string& file);
/// The same for the files that this job alone reads.
std::optional<std::string> stamp_of_inputs(const Job& job);

/// Remembers which outputs were made from which inputs by one recipe. A line is a hash of a job's files as
/// they were, so a record that is torn or lost, or a file that has changed, only has the job done again.
/// Each process appends to a file of its own, which is safe on a network's file system too.
class Journal {
public:
    /// `recipe` holds all else that decides the outputs. `folder` is where journals are kept, or empty.
    Journal(const std::filesystem::path& folder, const std::string& recipe, bool counts_frames);

    /// Takes out the jobs whose outputs are as an earlier run left them, and gives those.
    std::vector<Job> take_done(std::vector<Job>& jobs) const;

    /// For a job whose outputs have all been written. `input` is the stamp from before it was read. Returns
    /// false if the journal cannot be written. Any thread may call it.
    bool record(const Job& job, const std::optional<std::string>& input);

private:
    std::optional<std::string> line_for(const Job& job, const std::optional<std::string>& input) const;

    std::filesystem::path folder_;
    bool counts_frames_;
    std::mutex mutex_;
    std::optional<Descriptor> file_;
};

}  // namespace pixvet
