#include "compare/report/json.hpp"

#include <fmt/core.h>

#include <cmath>

#include "image/names.hpp"

namespace pixvet {
namespace {

/// Whole numbers have no point.
Json number(double value) {
    return value == std::floor(value) && std::abs(value) < 0x1p53 ? Json(static_cast<std::int64_t>(value))
                                                                  : Json(value);
}

Json json_of_pixel(const std::vector<double>& pixel) {
    Json json = Json::array();
    for (const double value : pixel)
        json.push_back(std::isfinite(value) ? number(value)
                       : std::isnan(value)  ? "nan"
                       : value > 0          ? "inf"
                                            : "-inf");
    return json;
}

}  // namespace

Json json_of(const Comparison& comparison) {
    const Metrics m = comparison.metrics.value_or(Metrics{});
    Json json{{"size", to_string(m.compared_as.size)},
              {"pixel", m.pixel},
              {"page", m.page},
              {"max_diff", number(m.max_diff)},
              {"mean_diff", m.mean_diff},
              {"pixels", m.pixels},
              {"differing_pixels", m.differing_pixels},
              {"pixels_beyond", m.pixels_beyond},
              {"psnr", m.psnr},
              {"ssim", m.ssim},
              {"max_delta_e", m.max_delta_e},
              {"mean_delta_e", m.mean_delta_e},
              {"box", nullptr},
              {"worst", nullptr}};
    if (m.flip) json["flip"] = *m.flip;
    if (m.differing_pixels > 0) {
        json["box"] = {{"x", m.box.x}, {"y", m.box.y}, {"width", m.box.width}, {"height", m.box.height}};
        json["worst"] = {{"x", m.worst.x},
                         {"y", m.worst.y},
                         {"band", m.worst_band},
                         {"expected", json_of_pixel(m.worst_expected)},
                         {"actual", json_of_pixel(m.worst_actual)}};
    }
    if (!comparison.metrics)
        for (Json& value : json) value = nullptr;
    json["failures"] = comparison.failures;
    json["notes"] = comparison.notes;
    return json;
}

std::string to_json(const Comparison& comparison) {
    Json json = json_of(comparison);
    json["passed"] = comparison.passed();
    return text_of(json);
}

Json json_of(const CaseResult& result) {
    Json json{{"name", result.name}, {"passed", !result.is_bad()}, {"outcome", to_string(result.outcome)}};
    const std::vector<std::string>& failures = result.comparison.failures;
    const std::string& message =
        result.message.empty() && result.is_bad() && !failures.empty() ? failures[0] : result.message;
    for (const auto& [key, text] :
         std::initializer_list<std::pair<const char*, const std::string&>>{{"message", message},
                                                                           {"stage", result.stage},
                                                                           {"chain", result.chain},
                                                                           {"input", result.input},
                                                                           {"expected", result.expected},
                                                                           {"actual", result.actual},
                                                                           {"accept", result.accept}})
        if (!text.empty()) json[key] = text;
    json.update(json_of(result.comparison));
    json["seconds"] = result.seconds;
    return json;
}

Json json_of(const SuiteResult& run) {
    Json json{{"title", run.title}, {"passed", run.passed()}};
    if (!run.device.empty())
        json.update({{"device", run.device}, {"platform", run.platform}, {"driver", run.driver}});
    if (!run.accept.empty()) json["accept"] = run.accept;
    for (const auto outcome :
         {CaseResult::passed, CaseResult::failed, CaseResult::error, CaseResult::updated})
        json["counts"][std::string(to_string(outcome))] = run.count(outcome);
    json["cases"] = Json::array();
    for (const CaseResult& result : run.cases) json["cases"].push_back(json_of(result));
    return json;
}

std::string to_json(const CaseResult& result) {
    return text_of(json_of(result));
}

std::string to_json(const SuiteResult& run) {
    return text_of(json_of(run));
}

}  // namespace pixvet
