#include "results.hpp"

#include <fmt/format.h>

#include <set>

#include "support/text.hpp"

namespace pixvet::cli {
namespace {

constexpr std::array verdicts{Verdict::safe, Verdict::unsafe, Verdict::unproven};

Json json_of_counts(const watch::LaunchCounts& counts) {
    Json json;
    for (const Verdict verdict : verdicts) json[to_string(verdict)] = counts.of(verdict);
    json["not_checked"] = counts.all_not_checked();
    return json;
}

Json json_of_record(const watch::KernelRecord& record) {
    Json json = json_of(record.report);
    json["verdict"] = record.counts.all_not_checked() > 0 && record.counts.worst() == Verdict::safe
                          ? "not-checked"
                          : to_string(record.counts.worst());
    json["file"] = record.file;
    json["device"] = record.device;
    json["counts"] = json_of_counts(record.counts);
    json["not_checked"] = Json::array();
    for (const auto& [reason, launches] : record.counts.not_checked)
        json["not_checked"].push_back({{"reason", reason}, {"launches", launches}});
    if (record.counts.guarded > 0) json["guarded"] = record.counts.guarded;
    if (!record.not_guarded.empty()) json["not_guarded"] = record.not_guarded;
    return json;
}

std::string summary_of_recording(const RecordingResult& recording) {
    std::string text =
        recording.cases == 0
            ? "pixvet: nothing was recorded\n"
            : fmt::format("pixvet: recorded {} {}, {:.1f} MiB; to replay, run: pixvet test {}\n",
                          recording.cases, recording.cases == 1 ? "launch" : "launches",
                          std::max(0.1, static_cast<double>(recording.bytes) / (1 << 20)),
                          path_for_shell(recording.suite));
    for (const auto& [kernel, reason] : recording.left_out)
        text += fmt::format("  {}: not recorded: {}\n", kernel, reason);
    return text;
}

}  // namespace

watch::LaunchCounts WatchResults::counts() const {
    watch::LaunchCounts sum;
    for (const watch::KernelRecord& record : kernels) sum += record.counts;
    return sum;
}

std::string summary_of(const WatchResults& results) {
    std::string text;
    for (const std::string& gap : results.gaps) text += fmt::format("pixvet: warning: {}\n", gap);
    const watch::LaunchCounts all = results.counts();
    if (all.all() == 0) return text;
    text += fmt::format(
        "pixvet: {} {}: {} safe, {} unsafe{}, {} unproven{}, {} not checked\n", all.all(),
        all.all() == 1 ? "launch" : "launches", all.of(Verdict::safe), all.of(Verdict::unsafe),
        results.blocks && all.of(Verdict::unsafe) > 0 ? " and blocked" : "", all.of(Verdict::unproven),
        results.guards && all.of(Verdict::unproven) > 0 ? fmt::format(" ({} guarded)", all.guarded) : "",
        all.all_not_checked());
    for (const watch::KernelRecord& record : results.kernels) {
        if (record.counts.all() == record.counts.of(Verdict::safe)) continue;
        std::vector<std::string> parts;
        for (const Verdict verdict : verdicts)
            if (record.counts.of(verdict) > 0)
                parts.push_back(fmt::format("{} {}", record.counts.of(verdict), to_string(verdict)));
        for (const auto& [reason, launches] : record.counts.not_checked)
            parts.push_back(fmt::format("{} not checked ({})", launches, reason));
        for (const std::string& reason : record.not_guarded)
            parts.push_back(fmt::format("not guarded ({})", reason));
        text += fmt::format("  {}{}{}: {}\n", record.file, record.file.empty() ? "" : ": ",
                            record.report.kernel, fmt::join(parts, ", "));
    }
    return results.recording ? text + summary_of_recording(*results.recording) : text;
}

std::string text_of(const WatchResults& results) {
    std::string text;
    std::set<std::string> shown;
    for (const watch::KernelRecord& record : results.kernels)
        for (const Diagnostic& diagnostic : record.report.diagnostics)
            if (const auto [one, is_new] = shown.insert(to_text(diagnostic));
                is_new && !diagnostic.is_in_baseline)
                text += *one;
    return text + summary_of(results);
}

Json json_of(const WatchResults& results) {
    Json json{{"passed", results.passed},
              {"command", results.command},
              {"status", results.ending.status},
              {"processes", results.ending.processes},
              {"counts", json_of_counts(results.counts())},
              {"warnings", results.gaps},
              {"kernels", Json::array()}};
    for (const watch::KernelRecord& record : results.kernels)
        json["kernels"].push_back(json_of_record(record));
    if (const std::optional<RecordingResult>& recording = results.recording) {
        json["recording"] = {{"suite", recording->suite},
                             {"launches", recording->cases},
                             {"bytes", recording->bytes},
                             {"not_recorded", Json::array()}};
        for (const auto& [kernel, reason] : recording->left_out)
            json["recording"]["not_recorded"].push_back({{"kernel", kernel}, {"reason", reason}});
    }
    return json;
}

Json sarif_of(const WatchResults& results) {
    CheckResult checked;
    for (const std::string& gap : results.gaps) checked.errors.push_back({.message = gap});
    for (const watch::KernelRecord& record : results.kernels) {
        checked.kernels.push_back(kernel_result(record.report, record.file));
        for (const auto& [reason, launches] : record.counts.not_checked)
            checked.errors.push_back(
                {record.file, fmt::format("'{}' is not checked: {}", record.report.kernel, reason)});
    }
    Json sarif = sarif_of(checked);
    Json& properties = sarif["runs"][0]["properties"] = json_of(results);
    for (Json& kernel : properties["kernels"]) kernel.erase("diagnostics");
    return sarif;
}

}  // namespace pixvet::cli
