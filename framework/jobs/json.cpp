#include "jobs/json.hpp"

#include <fmt/core.h>

#include <cmath>

namespace pixvet {
namespace {

Json diagnostic_json(const Diagnostic& diagnostic) {
    Json json{{"rule", to_string(diagnostic.rule)},
              {"severity", to_string(diagnostic.severity())},
              {"file", diagnostic.where.file},
              {"line", diagnostic.where.line},
              {"column", diagnostic.where.column},
              {"message", diagnostic.message},
              {"help", diagnostic.help},
              {"notes", diagnostic.notes}};
    if (diagnostic.witness) json["witness"] = json_of(*diagnostic.witness);
    return json;
}

}  // namespace

std::string text_of(const Json& json) {
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

void print_json(const Json& json) {
    fmt::print("{}", text_of(json));
}

Json json_of(const Witness& witness) {
    Json json{{"global_id", witness.global_id}};
    for (const double value : witness.coord)
        json["coord"].push_back(value == std::floor(value) && std::abs(value) < 0x1p63
                                    ? Json(static_cast<std::int64_t>(value))
                                    : Json(value));
    return json;
}

Json json_of(const Report& report) {
    Json json{
        {"name", report.kernel}, {"verdict", to_string(report.verdict())}, {"diagnostics", Json::array()}};
    for (const Diagnostic& diagnostic : report.diagnostics)
        json["diagnostics"].push_back(diagnostic_json(diagnostic));
    if (!report.assumptions.empty()) json["assumptions"] = report.assumptions;
    if (report.needs != RangeNeed::as_given)
        json["needs"] = report.needs == RangeNeed::exact_size ? "exact-size" : "any-rounded-up";
    return json;
}

Json json_of(const Agreement& agreement) {
    return {{"passed", agreement.passed()},
            {"max_diff", agreement.max_diff},
            {"allowed", agreement.allowed},
            {"differing_pixels", agreement.differing_pixels}};
}

}  // namespace pixvet
