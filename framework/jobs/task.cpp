#include "jobs/task.hpp"

#include <algorithm>
#include <pixvet/error.hpp>

#include "device/pocl_cache.hpp"
#include "graph/page_input.hpp"
#include "jobs/batch/jobs.hpp"
#include "jobs/labelled_files.hpp"
#include "support/atomic_file.hpp"
#include "support/open_files.hpp"

namespace pixvet {

RunTask::RunTask(const RunOptions& given, const Listener<JobResult>& listener)
    : options(given), notify(listener), chain(parse_chain(given.chain)) {
    require_sense(options);
    provide_pocl_cache();  // before any thread reads the environment
    const bool has_input = !options.inputs.empty() || !options.lists.empty();
    const std::vector<std::optional<std::string>> files = match_inputs(chain, options.with, has_input);
    patterns = match_outputs(chain, options.outputs);
    if (options.resume && patterns.empty())
        throw InputError(
            "--resume needs an output, since it would pass over the values of the inputs that are done");
    const auto readers = std::ranges::count(files, standard_stream) +
                         std::ranges::count(options.inputs, standard_stream) +
                         std::ranges::count(options.lists, standard_stream);
    if (readers > 1) throw InputError("'-' is given twice, but the standard input can be read only once");

    for (const std::optional<std::string>& file : files) {
        if (file)
            side_files.push_back(*file);
        else
            main_label = inputs_of(chain).at(sides.size());
        sides.push_back(file && !is_pattern(*file) ? load_side_input(*file, options.read) : nullptr);
        if (!sides.back()) continue;
        for (const std::string& note : sides.back()->notes) notify.note({.message = note, .file = *file});
    }
    if (options.verify && std::ranges::none_of(chain, &FilterUse::has_reference))
        throw InputError(
            "--verify has nothing to compare, since a kernel file has no reference\n"
            "  help: hold it to another chain with 'pixvet verify CHAIN --against CHAIN'");
    for (const FilterUse& use : chain)
        if (options.verify && !use.entry->has_reference())
            notify.note({use.text + " has no reference, so --verify passes it over"});
}

SideInputs RunTask::sides_from(const std::vector<std::string>& files, JobLog& log) const {
    SideInputs all = sides;
    const std::vector<std::string> labels = inputs_of(chain);
    auto file = files.begin();
    for (std::size_t i = 0; i < all.size(); ++i) {
        if (labels[i] == main_label) continue;
        if (!all[i]) {
            all[i] = load_side_input(*file, options.read);
            log.add_notes(*file, all[i]->notes);
        }
        ++file;
    }
    return all;
}

RunSettings RunTask::settings() const {
    return {.optimize = options.engine.optimize, .keeps_stages = inspects_stages(), .may_run_once = true};
}

bool RunTask::inspects_stages() const {
    return options.verify || !options.dump_stages.empty();
}

bool RunTask::reports_stages() const {
    return inspects_stages() || options.explain || options.detailed;
}

bool RunTask::writes_standard_output() const {
    const auto is_standard_output = [](const std::string& output) {
        const std::filesystem::path target = follow_links(output);
        return output == standard_stream || (target.filename() == "1" && is_descriptor_link(target));
    };
    return std::ranges::any_of(patterns, is_standard_output);
}

}  // namespace pixvet
