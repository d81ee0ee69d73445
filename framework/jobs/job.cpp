#include "jobs/job.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "jobs/page.hpp"

namespace pixvet {
namespace {

/// Its first page would stand in for all.
void require_single_sides(const Job& job, const SideInputs& sides) {
    auto file = job.sides.begin();
    for (const std::shared_ptr<const LoadedImage>& side : sides) {
        if (side && side->pages > 1)
            throw InputError(
                fmt::format("'{}' has {} pages, and --with takes one image for all of the input's\n  help: "
                            "--page N takes "
                            "that page of both",
                            *file, side->pages));
        if (side) ++file;
    }
}

}  // namespace

void run_job(BatchContext& context, const Job& job, JobLog& log) {
    const RunTask& task = context.task;
    std::optional<FileReader> file;
    const std::vector<std::size_t> pictures = job.input.empty()
                                                  ? std::vector<std::size_t>{0}
                                                  : chosen_pages(file.emplace(job.input, task.options.read));
    if (file && file->roles()[pictures[0]] != Role::page) log.add_notes(job.input, {only_its_preview});
    if (file && !file->pictures(Role::attachment).empty())
        log.add_notes(job.input, {"a mask, a depth map or a gain map that is attached to it is not used"});

    const SideInputs sides = task.sides_from(job.sides, log);
    std::vector<std::string> inputs = job.sides;
    inputs.push_back(job.input);
    std::deque<OutputFile> outputs;
    std::size_t pages = job.outputs.empty() ? pictures.size() : 1;
    for (const std::string& path : job.outputs) {
        const OutputFile& output =
            outputs.emplace_back(path, outputs.size(), task.options, pictures.size(), inputs);
        if (output.pages() < pictures.size()) log.add_notes(job.input, {only_the_first(pictures.size())});
        pages = std::max(pages, output.pages());
    }
    if (pages > 1) require_single_sides(job, sides);

    for (std::size_t page = 0; page < pages; ++page) {
        if (file) file->seek(pictures[page]);
        run_page(context, job, log, file ? &*file : nullptr, sides, page, outputs);
        if (pages > 1 && !log.values.empty()) log.page_values.push_back(log.values);
    }
    for (std::size_t i = 0; i < outputs.size(); ++i) {
        log.add_notes(job.outputs[i], outputs[i].finish());
        log.outputs[outputs_of(task.chain)[i]] = job.outputs[i];
    }
    log.pages = pages;
}

}  // namespace pixvet
