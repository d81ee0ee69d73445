#include "jobs/batch/journal.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <fstream>
#include <random>
#include <unordered_map>

#include "support/cache.hpp"
#include "support/cache_folder.hpp"

namespace pixvet {

namespace fs = std::filesystem;

/// The device is left out, since each host of a cluster numbers its mounts in its own way.
std::optional<std::string> stamp_of(const std::string& file) {
    struct stat status {};
    if (file == "-" || stat(file.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
    return fmt::format("{} {} {}.{}", status.st_ino, status.st_size, status.st_mtim.tv_sec,
                       status.st_mtim.tv_nsec);
}

std::optional<std::string> stamp_of_inputs(const Job& job) {
    std::optional<std::string> stamp = stamp_of(job.input);
    for (const std::string& file : job.patterned_sides)
        if (stamp) *stamp += "\n" + stamp_of(file).value_or("");
    return stamp;
}

Journal::Journal(const fs::path& folder, const std::string& recipe, bool counts_frames)
    : folder_(folder.empty() ? folder : folder / hash_of(recipe)), counts_frames_(counts_frames) {}

std::optional<std::string> Journal::line_for(const Job& job, const std::optional<std::string>& input) const {
    if (!input && !job.input.empty()) return std::nullopt;
    std::string facts = fmt::format("{}\n{}", counts_frames_ ? job.frame : 0, input.value_or(""));
    for (const std::string& output : job.outputs) {
        const std::optional<std::string> stamp = stamp_of(output);
        if (!stamp) return std::nullopt;
        facts += fmt::format("\n{} {}", *stamp, fs::path(output).filename().string());
    }
    return hash_of(facts);
}

std::vector<Job> Journal::take_done(std::vector<Job>& jobs) const {
    std::unordered_multimap<std::string, std::size_t> wanted;
    for (std::size_t i = 0; i < jobs.size(); ++i)
        if (auto line = line_for(jobs[i], stamp_of_inputs(jobs[i]))) wanted.emplace(std::move(*line), i);

    std::vector<bool> is_done(jobs.size());
    std::error_code error;
    for (fs::directory_iterator entry(folder_, error), end; !error && entry != end && !wanted.empty();
         entry.increment(error)) {
        std::ifstream file(entry->path());
        for (std::string line; std::getline(file, line);)
            while (const auto found = wanted.extract(line)) is_done[found.mapped()] = true;
    }

    std::vector<Job> done;
    std::vector<Job> left;
    for (std::size_t i = 0; i < jobs.size(); ++i) (is_done[i] ? done : left).push_back(std::move(jobs[i]));
    jobs = std::move(left);
    return done;
}

bool Journal::record(const Job& job, const std::optional<std::string>& input) {
    const std::optional<std::string> line = line_for(job, input);
    if (!line) return true;
    if (folder_.empty()) return false;
    const std::lock_guard lock(mutex_);
    if (!file_) {
        make_cache_folder(folder_.parent_path());
        make_cache_folder(folder_);
        std::random_device random;
        const fs::path name = folder_ / fmt::format("{:08x}{:08x}", random(), random());
        file_.emplace(open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
    }
    return file_->write_all(*line + '\n');
}

}  // namespace pixvet
