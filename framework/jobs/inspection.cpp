#include "jobs/inspection.hpp"

#include <fmt/core.h>

#include "jobs/explain.hpp"

namespace pixvet {

Inspection::Inspection(const RunTask& task, Pipeline& pipeline, std::filesystem::path dump_folder)
    : task_(task), pipeline_(pipeline), dump_folder_(std::move(dump_folder)) {}

StageVisitor Inspection::dumper() const {
    if (task_.options.dump_stages.empty()) return {};
    return [this](std::size_t stage, const auto& /*inputs*/, const std::vector<Image>& outputs) {
        dump_stage(pipeline_.schedule(), stage, outputs, dump_folder_);
    };
}

bool Inspection::inspect(const std::vector<const Image*>& inputs) {
    if (!task_.inspects_stages()) return false;
    pipeline_.within_memory([&] { traces_ = trace_run(pipeline_, inputs, judge(), dumper()); });
    return !pipeline_.tiling();
}

std::optional<std::string> Inspection::difference() const {
    for (std::size_t i = 0; i < traces_.size(); ++i)
        if (const std::optional<Agreement>& agreement = traces_[i].agreement;
            agreement && !agreement->passed())
            return fmt::format("{} {}", pipeline_.schedule().stages[i].use.text, to_text(*agreement));
    return std::nullopt;
}

void Inspection::write_to(JobLog& log) const {
    const RunOptions& options = task_.options;
    log.report.erase("stages");  // of an earlier page
    const std::optional<Tiling>& tiling = pipeline_.tiling();
    if (tiling && options.detailed) log.report["tiles"] = json_of(*tiling);
    if (tiling && !options.detailed && options.explain) log.results += describe_tiling(*tiling);
    const Schedule& schedule = pipeline_.schedule();
    for (std::size_t i = 0; i < schedule.stages.size(); ++i) {
        const StageTrace trace{pipeline_.milliseconds()[i],
                               traces_.empty() ? std::nullopt : traces_[i].agreement};
        if (options.detailed)
            log.report["stages"].push_back(json_of(schedule.stages[i], trace));
        else
            log.results += describe_stage(schedule, schedule.stages[i], trace, options.explain);
    }
}

}  // namespace pixvet
