#include "support/json.hpp"

#include <pixvet/verify.hpp>

#include "image/names.hpp"

namespace pixvet {
namespace {

Json json_of_run(const FailedRun& run) {
    Json json{{"chain", run.chain},
              {"size", to_string(run.image.size)},
              {"pixel", to_string(PixelType{run.image.layout, run.image.depth})},
              {"optimized", run.optimized},
              {"local", run.local ? Json::array({run.local->width, run.local->height}) : Json()},
              {"message", run.message}};
    if (!run.inputs.empty()) json["inputs"] = run.inputs;
    return json;
}

Json json_of_finding(const VerifyFinding& finding) {
    Json json = json_of_run(finding.smallest);
    json["runs"] = finding.runs;
    json["pattern"] = finding.pattern.empty() ? Json() : Json(finding.pattern);
    json["help"] = finding.pattern.empty() ? Json() : Json(finding.help);
    json["files"] = Json::array();
    for (const std::filesystem::path& file : finding.files) json["files"].push_back(file.string());
    json["command"] = finding.command;
    return json;
}

Json json_of_filter(const FilterVerification& filter) {
    Json json{{"name", filter.name},      {"passed", filter.passed},   {"reference", filter.reference},
              {"runs", filter.runs},      {"skipped", filter.skipped}, {"findings", Json::array()},
              {"failures", Json::array()}};
    if (filter.skipped > 0) json["skip_reason"] = filter.skip_reason;
    for (const VerifyFinding& finding : filter.findings) json["findings"].push_back(json_of_finding(finding));
    for (const FailedRun& run : filter.failures) json["failures"].push_back(json_of_run(run));
    return json;
}

}  // namespace

std::string to_json(const VerifyResult& result) {
    Json json{{"device", result.device}, {"passed", result.passed}};
    for (const FilterVerification& filter : result.filters) json["filters"].push_back(json_of_filter(filter));
    return text_of(json);
}

}  // namespace pixvet
