#include "jobs/inspection.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "jobs/explain.hpp"
#include "verify/sweep/saving.hpp"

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

std::optional<std::string> Inspection::difference(const std::filesystem::path& folder) const {
    for (std::size_t i = 0; i < traces_.size(); ++i) {
        if (!traces_[i].failed) continue;
        std::string text =
            fmt::format("{} {}", pipeline_.schedule().stages[i].use.text, to_text(*traces_[i].agreement));
        if (folder.empty()) return text;
        try {
            const auto& [corner, failed] = *traces_[i].failed;
            const SavedFailure saved = save_failure(folder, failed);
            return fmt::format("{}\n  note: saved in {}{}: {}", text, saved.folder.string(),
                               corner.empty() ? "" : ", from " + corner, fmt::join(saved.files, ", "));
        } catch (const Error& error) {
            return fmt::format("{}\n  note: {}", text, error.what());
        }
    }
    return std::nullopt;
}

void Inspection::write_to(JobLog& log, const std::string& prefix) {
    if (task_.reports_stages()) describe_stages(log);
    const std::vector<ValuePort> ports = value_ports(task_.chain);
    if (ports.empty()) return;
    log.values.clear();
    std::map<const WriteOnlyArray*, double> counts;
    for (MeasuredValue& measured : pipeline_.download_values()) {
        const FilterUse& use = pipeline_.schedule().stages[measured.use].use;
        const WriteOnlyImage& port = *use.members().outputs[measured.port];
        const std::string& label = use.outputs[measured.port];
        const bool is_result =
            port.as_array->options.is_printed && is_hidden(label) && count_readers(task_.chain, label) == 0;
        if (task_.options.detailed)
            log.report["stages"][measured.use]["values"][port.name] = json_of(measured.value);
        else if (is_result || task_.options.explain || task_.patterns.empty())
            log.results += fmt::format("{}{}: {}\n", prefix, measured.name, to_text(measured.value));
        if (const WriteOnlyArray* counter = port.as_array->options.rows;
            counter != nullptr && !measured.value.shape.empty() &&
            counts.at(counter) > static_cast<double>(measured.value.shape[0]))
            log.add_notes("", {fmt::format("{}: '{}' has room for only the first {} of {}", use.text,
                                           measured.name, measured.value.shape[0], counts.at(counter))});
        if (measured.value.shape.empty()) counts[port.as_array] = measured.value.numbers().at(0);
        log.values[measured.name] = std::move(measured.value);
    }
    for (const ValuePort& port : ports)
        if (!log.values.contains(port.name) && is_hidden(task_.chain[port.use].outputs[port.port]))
            log.add_notes(
                "", {fmt::format("'{0}' is too long to be shown; -o {0}=FILE.npy saves it", port.name)});
}

void Inspection::describe_stages(JobLog& log) const {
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
