#include "jobs/inspection.hpp"

#include <fmt/core.h>

#include "jobs/explain.hpp"

namespace pixvet {

Inspection::Inspection(const RunTask& task, const Schedule& schedule, std::filesystem::path dump_folder)
    : task_(task), schedule_(schedule), dump_folder_(std::move(dump_folder)) {}

StageVisitor Inspection::dumper() const {
    if (task_.options.dump_stages.empty()) return {};
    return [this](std::size_t stage, const auto& /*inputs*/, const std::vector<Image>& outputs) {
        dump_stage(schedule_, stage, outputs, dump_folder_);
    };
}

void Inspection::run(Pipeline& pipeline, const std::vector<const Image*>& inputs) {
    traces_ = trace_run(pipeline, inputs, judge(), dumper());
}

void Inspection::run(const TiledRun& tiled, const std::vector<const Image*>& inputs) {
    traces_ = trace_tiles(tiled, inputs, judge(), dumper());
}

void Inspection::add_times(const TiledPipeline& tiled) {
    tiling_ = tiled.tiling();
    for (std::size_t i = 0; i < traces_.size(); ++i) traces_[i].milliseconds = tiled.milliseconds()[i];
}

std::optional<std::string> Inspection::difference() const {
    for (std::size_t i = 0; i < traces_.size(); ++i)
        if (const std::optional<Agreement>& agreement = traces_[i].agreement;
            agreement && !agreement->passed())
            return fmt::format("{} {}", schedule_.stages[i].use.text, to_text(*agreement));
    return std::nullopt;
}

void Inspection::write_to(JobLog& log) const {
    const RunOptions& options = task_.options;
    log.report.erase("stages");  // of an earlier page
    if (tiling_ && options.detailed) log.report["tiles"] = json_of(*tiling_);
    if (tiling_ && !options.detailed && options.explain) log.results += describe_tiling(*tiling_);
    for (std::size_t i = 0; i < traces_.size(); ++i) {
        if (options.detailed)
            log.report["stages"].push_back(json_of(schedule_.stages[i], traces_[i]));
        else
            log.results += describe_stage(schedule_, schedule_.stages[i], traces_[i], options.explain);
    }
}

}  // namespace pixvet
