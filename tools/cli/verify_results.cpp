#include "verify_results.hpp"

#include <fmt/core.h>

#include "support/text.hpp"

namespace pixvet::cli {
namespace {

std::string headline(const Verification& result) {
    const SweepResult& sweep = result.sweep;
    if (sweep.runs == 0) return "failed, since it takes none of the inputs";
    if (!sweep.passed()) return fmt::format("{} of {} runs failed", sweep.failures.size(), sweep.runs);
    if (result.use.entry->has_reference()) return fmt::format("{} runs agree with OpenCV", sweep.runs);
    return fmt::format("{} runs show no refusal, NaN, unwritten pixel or dependence on the work-group size",
                       sweep.runs);
}

void print_finding(const ReportedFinding& reported) {
    const auto& [trial, failure] = reported.finding.smallest;
    fmt::print("  {} on {}{}{}: {}\n", trial.use.text, to_string(trial.info()),
               trial.optimize ? "" : " with --no-optimize",
               trial.group ? " in work-groups of " + to_string(*trial.group) : "", trim(failure.message));
    if (const std::optional<Pattern> pattern = reported.finding.pattern)
        fmt::print("    pattern: {} [{}]\n    help: {}\n", summary_of(*pattern), name_of(*pattern),
                   advice_on(*pattern));
    else if (failure.fault == Fault::differs)
        fmt::print(
            "    pattern: none that is known\n    help: see that reference() and the kernel compute the same "
            "thing\n");
    if (reported.saved)
        fmt::print("    saved in {}: {}\n", reported.saved->folder.string(),
                   join_words(reported.saved->files, "and"));
    fmt::print("    reproduce: {}\n", reported.command);
}

Json json_of_run(const FilterUse& use, const ImageInfo& info, bool optimize, const std::optional<Size>& group,
                 const std::string& message) {
    return {{"chain", use.text},
            {"size", to_string(info.size)},
            {"pixel", to_string(PixelType{info.layout, info.depth})},
            {"optimized", optimize},
            {"local", group ? Json::array({group->width, group->height}) : Json()},
            {"message", message}};
}

Json json_of_finding(const ReportedFinding& reported) {
    const auto& [trial, failure] = reported.finding.smallest;
    const std::optional<Pattern> pattern = reported.finding.pattern;
    Json json = json_of_run(trial.use, trial.info(), trial.optimize, trial.group, failure.message);
    json["runs"] = reported.finding.runs;
    json["pattern"] = pattern ? Json(name_of(*pattern)) : Json();
    json["help"] = pattern ? Json(advice_on(*pattern)) : Json();
    json["files"] = Json::array();
    if (reported.saved)
        for (const std::string& file : reported.saved->files)
            json["files"].push_back((reported.saved->folder / file).string());
    json["command"] = reported.command;
    return json;
}

}  // namespace

void print_text(const Verification& result) {
    fmt::print("{}: {}\n", result.use.text, headline(result));
    if (!result.use.entry->has_reference())
        fmt::print("  note: a kernel file has no reference, so its pixels were compared with none\n");
    if (result.sweep.skipped > 0)
        fmt::print("  note: {} runs were skipped, the first for this: {}\n", result.sweep.skipped,
                   result.sweep.why_skipped);
    for (const ReportedFinding& reported : result.findings) print_finding(reported);
}

Json json_of(const Verification& result) {
    const SweepResult& sweep = result.sweep;
    Json json{{"name", result.use.text},
              {"passed", sweep.passed()},
              {"reference", result.use.entry->has_reference()},
              {"runs", sweep.runs},
              {"skipped", sweep.skipped},
              {"findings", Json::array()},
              {"failures", Json::array()}};
    if (sweep.skipped > 0) json["skip_reason"] = sweep.why_skipped;
    for (const ReportedFinding& reported : result.findings)
        json["findings"].push_back(json_of_finding(reported));
    for (const auto& [point, fault, message] : sweep.failures) {
        Json run = json_of_run(point.use, point.info, point.optimize, point.group, message);
        for (const Picture picture : point.pictures) run["inputs"].push_back(name_of(picture));
        json["failures"].push_back(std::move(run));
    }
    return json;
}

}  // namespace pixvet::cli
