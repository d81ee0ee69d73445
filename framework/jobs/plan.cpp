#include "jobs/plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <pixvet/error.hpp>
#include <unordered_set>

#include "image/codec.hpp"
#include "image/sink.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> names_of(const RunOptions& options) {
    constexpr std::size_t most_list_bytes = std::size_t{1} << 30;
    if (std::ranges::count(options.inputs, "") > 0) throw InputError("an INPUT is an empty name");
    std::vector<std::string> names = options.inputs;
    for (const std::string& list : options.lists)
        std::ranges::move(
            names_in_list(read_file(list == standard_stream ? "/dev/stdin" : list, most_list_bytes)),
            std::back_inserter(names));
    if (names.empty() && !options.lists.empty())
        throw InputError(fmt::format("the list '{}' names no file", options.lists[0]));
    return names;
}

void tell_what_is_left_out(const FoundInputs& found, const RunTask& task) {
    std::vector<std::string> parts;
    if (found.other_files > 0)
        parts.push_back(counted(found.other_files, "file") + " without a picture's extension");
    if (found.subfolders > 0)
        parts.push_back(counted(found.subfolders, "subfolder") + ", which --recursive enters");
    const std::string note = parts.empty() ? "" : "passed over " + join_words(parts, "and");
    if (found.files.empty())
        throw InputError(fmt::format("there is no picture in '{}'{}", found.folders[0].string(),
                                     note.empty() ? "" : "\n  note: " + note));
    if (!note.empty()) task.notify.note({note});
}

/// Another shard, or the run that carries on, must find the inputs that this one finds.
void require_steady_inputs(const std::vector<Job>& jobs, const FoundInputs& found, const FolderRules& rules,
                           const char* flag) {
    if (found.folders.empty()) return;
    std::unordered_set<std::string> seen;
    for (const Job& job : jobs)
        for (const fs::path output : job.outputs)
            if (!job.is_in_place && seen.insert(output.parent_path()).second &&
                would_be_found(output, found.folders, rules))
                throw InputError(fmt::format(
                    "{} cannot be used, since another run would take the output '{}' for an input\n  help: "
                    "write to a folder of its own, or name the inputs with --list",
                    flag, output.string()));
}

void require_resumable(const Job& job) {
    if (job.input == standard_stream || std::ranges::count(job.outputs, standard_stream) > 0)
        throw InputError("--resume is for files, and not for '-'");
    if (job.is_in_place)
        throw InputError(fmt::format(
            "--resume cannot be used where an output replaces its input, as that of '{}' does: a file that "
            "was replaced just before a kill would be filtered twice\n  help: write to another folder",
            job.input));
}

void require_shardable(const Job& job) {
    if (job.is_in_place)
        throw InputError(
            fmt::format("--shard cannot be used where an output replaces its input, as that of '{}' does: a "
                        "shard that is "
                        "run again would filter its files twice\n  help: write to another folder",
                        job.input));
}

/// An extension that comes from the input fails its own job.
void require_usable(const fs::path& output, const std::string& pattern, const WriteOptions& options) {
    if (!pattern.ends_with("{ext}")) codec_to_write(output, options);
    const std::optional<fs::path> folder = first_missing_folder(output);
    if (!folder) return require_sink(output);
    try {
        require_writable(*folder);
    } catch (const InputError&) {
        std::error_code ignored;
        if (!fs::is_directory(*folder, ignored)) throw;  // else another shard has just made it
    }
}

}  // namespace

BatchPlan plan_batch(const RunTask& task) {
    const RunOptions& options = task.options;
    FolderRules rules{has_picture_extension, options.recursive};
    for (const std::string& pattern : task.patterns)
        if (is_pattern(pattern)) rules.skipped.push_back(fixed_folder(pattern));
    const std::vector<std::string> names = names_of(options);
    const FoundInputs found = names.empty() ? FoundInputs{{BatchInput{}}} : find_inputs(names, rules);
    tell_what_is_left_out(found, task);

    BatchPlan plan{plan_jobs(found.files, task.patterns, task.side_files),
                   found.files.size() > 1 || !found.folders.empty() || !options.lists.empty()};
    if (options.resume) std::ranges::for_each(plan.jobs, require_resumable);
    if (options.shard) std::ranges::for_each(plan.jobs, require_shardable);
    if (options.resume || options.shard.value_or(Shard{}).count > 1)
        require_steady_inputs(plan.jobs, found, rules, options.resume ? "--resume" : "--shard");
    std::erase_if(plan.jobs, [&](const Job& job) { return options.shard && !options.shard->has(job.frame); });
    plan.jobs.shrink_to_fit();
    for (const Job& job : plan.jobs)
        for (std::size_t i = 0; i < job.outputs.size(); ++i)
            require_usable(job.outputs[i], task.patterns[i], options.write);
    return plan;
}

}  // namespace pixvet
