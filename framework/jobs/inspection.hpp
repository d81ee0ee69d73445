#pragma once

#include "jobs/job_log.hpp"
#include "jobs/task.hpp"
#include "verify/trace.hpp"

namespace pixvet {

/// What --verify, --explain, --dump-stages and --format json make of one run's stages.
class Inspection {
public:
    /// The first two must outlive this.
    Inspection(const RunTask& task, Pipeline& pipeline, std::filesystem::path dump_folder);

    /// Judges and dumps each stage, if the task asks that. Returns whether that has run the whole chain, and
    /// left its outputs on the device.
    bool inspect(const std::vector<const Image*>& inputs);

    /// How the first stage that fails --verify differs.
    std::optional<std::string> difference() const;
    /// Once the chain has run.
    void write_to(JobLog& log) const;

private:
    Judge* judge() { return task_.options.verify ? &judge_ : nullptr; }
    StageVisitor dumper() const;

    const RunTask& task_;
    Pipeline& pipeline_;
    std::filesystem::path dump_folder_;
    Judge judge_;
    std::vector<StageTrace> traces_;
};

}  // namespace pixvet
