#pragma once

#include "jobs/job_log.hpp"
#include "jobs/task.hpp"
#include "verify/trace.hpp"

namespace pixvet {

/// What --verify, --explain, --dump-stages and --format json make of one run's stages.
class Inspection {
public:
    Inspection(const RunTask& task, const Schedule& schedule, std::filesystem::path dump_folder);

    /// Runs the pipeline a stage at a time.
    void run(Pipeline& pipeline, const std::vector<const Image*>& inputs);
    /// Only judges and dumps. The times are for add_times().
    void run(const TiledRun& tiled, const std::vector<const Image*>& inputs);
    void add_times(const TiledPipeline& tiled);

    /// How the first stage that fails --verify differs.
    std::optional<std::string> difference() const;
    void write_to(JobLog& log) const;

private:
    Judge* judge() { return task_.options.verify ? &judge_ : nullptr; }
    StageVisitor dumper() const;

    const RunTask& task_;
    const Schedule& schedule_;
    std::filesystem::path dump_folder_;
    Judge judge_;
    std::vector<StageTrace> traces_;
    std::optional<Tiling> tiling_;
};

}  // namespace pixvet
