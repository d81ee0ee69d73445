#pragma once

#include "jobs/json.hpp"
#include "verify/trace.hpp"

namespace pixvet {

/// How the stage compares with its reference, if it was judged; with `explain`, its steps too.
std::string describe_stage(const Schedule& schedule, const ScheduledStage& stage, const StageTrace& trace,
                           bool explain);

std::string describe_tiling(const Tiling& tiling);

/// Writes the text that the driver gets for each launch, numbered in their order.
void dump_kernels(const Pipeline& pipeline, const std::filesystem::path& folder);

/// Saves a stage's outputs, by port, under its number and name.
void dump_stage(const Schedule& schedule, std::size_t stage, const std::vector<Image>& outputs,
                const std::filesystem::path& folder);

Json json_of(const ScheduledStage& stage, const StageTrace& trace);
Json json_of(const Tiling& tiling);

}  // namespace pixvet
