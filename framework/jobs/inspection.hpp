#pragma once

#include "jobs/job_log.hpp"
#include "jobs/task.hpp"
#include "verify/trace.hpp"

namespace pixvet {

/// The values of one run's stages, and what --verify, --explain, --dump-stages and --format json make of
/// them.
class Inspection {
public:
    /// The first two must outlive this.
    Inspection(const RunTask& task, Pipeline& pipeline, std::filesystem::path dump_folder);

    /// Judges and dumps each stage, if the task asks that. Returns whether that has run the whole chain, and
    /// left its outputs on the device.
    bool inspect(const std::vector<const Image*>& inputs);

    /// How the first stage that fails --verify differs. Its pictures are saved below the folder, unless that
    /// is empty.
    std::optional<std::string> difference(const std::filesystem::path& folder) const;
    /// Once the chain has run. `prefix` goes before each value in plain text.
    void write_to(JobLog& log, const std::string& prefix);

private:
    Judge* judge() { return task_.options.verify ? &judge_ : nullptr; }
    StageVisitor dumper() const;
    void describe_stages(JobLog& log) const;

    const RunTask& task_;
    Pipeline& pipeline_;
    std::filesystem::path dump_folder_;
    Judge judge_;
    std::vector<StageTrace> traces_;
};

}  // namespace pixvet
