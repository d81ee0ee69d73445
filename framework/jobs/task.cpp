#include "jobs/task.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <pixvet/error.hpp>

#include "graph/page_input.hpp"
#include "jobs/labelled_files.hpp"
#include "support/atomic_file.hpp"
#include "support/open_files.hpp"

namespace pixvet {

RunTask::RunTask(const RunOptions& given, bool has_input) : options(given), chain(parse_chain(given.chain)) {
    const std::vector<std::optional<std::string>> files = match_inputs(chain, options.with, has_input);
    patterns = match_outputs(chain, options.outputs);
    const auto readers = std::ranges::count(files, standard_stream) +
                         std::ranges::count(options.inputs, standard_stream) +
                         std::ranges::count(options.lists, standard_stream);
    if (readers > 1) throw InputError("'-' is given twice, but the standard input can be read only once");
    if (options.json() && results() != stdout)
        throw InputError("--format json and -o - would both write to the standard output");

    for (const std::optional<std::string>& file : files) {
        sides.push_back(file ? load_side_input(side_files.emplace_back(*file), options.read) : nullptr);
        if (!file) continue;
        for (const std::string& note : sides.back()->notes)
            fmt::print(stderr, "pixvet: note: {}: {}\n", *file, note);
    }
    for (const FilterUse& use : chain)
        if (options.verify && !use.entry->has_reference())
            fmt::print(stderr, "pixvet: note: {} has no reference, so --verify passes it over\n", use.text);
}

std::vector<ImageInfo> RunTask::infos_with(const ImageInfo& input) const {
    std::vector<ImageInfo> infos;
    infos.reserve(sides.size());
    for (const auto& side : sides) infos.push_back(side ? side->image.info() : input);
    return infos;
}

RunSettings RunTask::settings() const {
    return {.optimize = !options.no_optimize, .keeps_stages = inspects_stages()};
}

bool RunTask::inspects_stages() const {
    return options.verify || !options.dump_stages.empty();
}

bool RunTask::runs_in_stages() const {
    return inspects_stages() || options.explain || options.json();
}

std::FILE* RunTask::results() const {
    const auto is_standard_output = [](const std::string& output) {
        const std::filesystem::path target = follow_links(output);
        return output == standard_stream || (target.filename() == "1" && is_descriptor_link(target));
    };
    return std::ranges::any_of(patterns, is_standard_output) ? stderr : stdout;
}

}  // namespace pixvet
