#include "checking/json.hpp"

#include <cmath>

namespace pixvet {
namespace {

Json json_of_struct(const StructDescription& layout) {
    Json json{{"name", layout.name},           {"file", layout.file},
              {"kind", layout.kind},           {"bytes", layout.bytes},
              {"alignment", layout.alignment}, {"arguments", Json::array()},
              {"members", Json::array()},      {"padding", Json::array()},
              {"notes", layout.notes},         {"host_declaration", layout.host_declaration}};
    for (const auto& [kernel, name, by_value] : layout.arguments)
        json["arguments"].push_back({{"kernel", kernel}, {"name", name}, {"by_value", by_value}});
    for (const auto& [name, type, extents, offset, bytes] : layout.members)
        json["members"].push_back(
            {{"name", name}, {"type", type + extents}, {"offset", offset}, {"bytes", bytes}});
    for (const auto& [offset, bytes] : layout.padding)
        json["padding"].push_back({{"offset", offset}, {"bytes", bytes}});
    return json;
}

}  // namespace

KernelResult kernel_result(const Report& report, const std::string& file) {
    return {report.kernel,      file,         report.verdict(),   report.diagnostics,
            report.assumptions, report.needs, report.requirements};
}

Json json_of(const Witness& witness) {
    Json json{{"global_id", witness.global_id}};
    for (const double value : witness.coord)
        json["coord"].push_back(value == std::floor(value) && std::abs(value) < 0x1p63
                                    ? Json(static_cast<std::int64_t>(value))
                                    : Json(value));
    return json;
}

Json json_of(const Diagnostic& diagnostic) {
    Json json{{"rule", to_string(diagnostic.rule)},
              {"severity", to_string(diagnostic.severity())},
              {"file", diagnostic.where.file},
              {"line", diagnostic.where.line},
              {"column", diagnostic.where.column},
              {"message", diagnostic.message},
              {"help", diagnostic.help},
              {"notes", diagnostic.notes}};
    if (diagnostic.witness) json["witness"] = json_of(*diagnostic.witness);
    if (diagnostic.is_in_baseline) json["in_baseline"] = true;
    return json;
}

Json json_of(const KernelResult& kernel) {
    Json json{{"name", kernel.name}, {"verdict", to_string(kernel.verdict)}, {"diagnostics", Json::array()}};
    for (const Diagnostic& diagnostic : kernel.diagnostics)
        json["diagnostics"].push_back(json_of(diagnostic));
    if (!kernel.assumptions.empty()) json["assumptions"] = kernel.assumptions;
    if (kernel.needs != RangeNeed::as_given)
        json["needs"] = kernel.needs == RangeNeed::exact_size ? "exact-size" : "any-rounded-up";
    if (!kernel.assumptions.empty()) json["requires"] = kernel.requirements;
    if (!kernel.variant.empty()) json["variant"] = kernel.variant;
    json["compiles"] = kernel.compiles;
    json["file"] = kernel.file;
    return json;
}

Json json_of(const Report& report) {
    Json json = json_of(kernel_result(report, ""));
    json.erase("file");
    json.erase("compiles");
    return json;
}

std::string to_json(const CheckResult& result) {
    Json json{{"passed", result.passed}, {"kernels", Json::array()}};
    for (const KernelResult& kernel : result.kernels) json["kernels"].push_back(json_of(kernel));
    if (result.structs) {
        json["structs"] = Json::array();
        for (const StructDescription& layout : *result.structs)
            json["structs"].push_back(json_of_struct(layout));
    }
    for (const FileError& error : result.errors)
        json["errors"].push_back({{"file", error.file}, {"message", error.message}});
    return text_of(json);
}

}  // namespace pixvet
