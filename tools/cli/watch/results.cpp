#include "results.hpp"

#include <fmt/format.h>

#include <set>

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
    return json;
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
    text +=
        fmt::format("pixvet: {} {}: {} safe, {} unsafe{}, {} unproven, {} not checked\n", all.all(),
                    all.all() == 1 ? "launch" : "launches", all.of(Verdict::safe), all.of(Verdict::unsafe),
                    results.blocks && all.of(Verdict::unsafe) > 0 ? " and blocked" : "",
                    all.of(Verdict::unproven), all.all_not_checked());
    for (const watch::KernelRecord& record : results.kernels) {
        if (record.counts.all() == record.counts.of(Verdict::safe)) continue;
        std::vector<std::string> parts;
        for (const Verdict verdict : verdicts)
            if (record.counts.of(verdict) > 0)
                parts.push_back(fmt::format("{} {}", record.counts.of(verdict), to_string(verdict)));
        for (const auto& [reason, launches] : record.counts.not_checked)
            parts.push_back(fmt::format("{} not checked ({})", launches, reason));
        text += fmt::format("  {}{}{}: {}\n", record.file, record.file.empty() ? "" : ": ",
                            record.report.kernel, fmt::join(parts, ", "));
    }
    return text;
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
