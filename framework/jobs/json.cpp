#include "jobs/json.hpp"

#include <pixvet/jobs.hpp>

#include "graph/measured.hpp"

namespace pixvet {
namespace {

Json json_of_refusal(const RefusedError& error) {
    Json json = Json::object();
    if (!error.stage().empty()) json["stage"] = error.stage();
    if (!error.kernel().empty()) json["kernel"] = error.kernel();
    json["diagnostics"] = Json::array();
    for (const Diagnostic& diagnostic : error.diagnostics())
        json["diagnostics"].push_back(json_of(diagnostic));
    return json;
}

Json json_of_job(const JobResult& job) {
    Json json{{"input", job.input}};
    if (!job.details.empty()) json.update(Json::parse(job.details));
    if (!job.output.empty()) json["output"] = job.output;
    if (job.skipped) json["skipped"] = true;
    if (job.pages > 0) json.update({{"outputs", job.outputs}, {"pages", job.pages}});
    for (const ByLabel<Value>& values : job.page_values) json["page_values"].push_back(json_of(values));
    if (!job.exception) return json;
    try {
        std::rethrow_exception(job.exception);
    } catch (const RefusedError& error) {
        json.update({{"message", job.message}, {"refusal", json_of_refusal(error)}});
    } catch (const std::exception&) {
        json["message"] = job.message;
    }
    return json;
}

}  // namespace

Json json_of(const Agreement& agreement) {
    return {{"passed", agreement.passed()},
            {"max_diff", agreement.max_diff},
            {"allowed", agreement.allowed},
            {"differing_pixels", agreement.differing_pixels}};
}

std::string to_json(const RefusedError& error) {
    return text_of(json_of_refusal(error));
}

std::string to_json(const RunResult& result) {
    Json images = Json::array();
    for (const JobResult& job : result.images) images.push_back(json_of_job(job));
    return text_of({{"passed", result.passed},
                    {"device", result.device},
                    {"counts",
                     {{"written", result.written},
                      {"skipped", result.skipped},
                      {"failed", result.failed},
                      {"not_begun", result.not_begun}}},
                    {"images", std::move(images)}});
}

}  // namespace pixvet
