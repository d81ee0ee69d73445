// The results of `check` and `watch` in SARIF 2.1.0.

#include <fmt/core.h>

#include <filesystem>
#include <map>

#include "checking/json.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

constexpr const char* base_id = "WORKING_FOLDER";

/// Braces are doubled, since single ones mark placeholders.
Json message_of(std::string_view text) {
    std::string escaped;
    for (const char c : text) escaped.append(c == '{' || c == '}' ? 2 : 1, c);
    return {{"text", escaped}};
}

std::string uri_of(std::string_view path) {
    std::string uri = path.starts_with('/') ? "file://" : "";
    for (const char c : path) {
        const bool is_plain = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
                              std::string_view("/-._~").find(c) != std::string_view::npos;
        uri += is_plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
    }
    return uri;
}

Json location_of(const Location& where) {
    Json artifact{{"uri", uri_of(std::filesystem::path(where.file).lexically_normal().string())}};
    if (!where.file.starts_with('/')) artifact["uriBaseId"] = base_id;
    Json place{{"artifactLocation", artifact}};
    if (where.line > 0) place["region"]["startLine"] = where.line;
    // Without the line's text, bytes cannot be turned into characters.
    if (where.line > 0 && where.column > 0 && !where.text.empty())
        place["region"]["startColumn"] = indent_to(where.text, where.column - 1).size() + 1;
    return {{"physicalLocation", place}};
}

Json result_of(const Diagnostic& diagnostic) {
    std::string text = diagnostic.message;
    for (const std::string& note : diagnostic.notes) text += "\nnote: " + note;
    if (!diagnostic.help.empty()) text += "\nhelp: " + diagnostic.help;
    Json result{{"ruleId", to_string(diagnostic.rule)},
                {"ruleIndex", static_cast<int>(diagnostic.rule)},
                {"level", to_string(diagnostic.severity())},
                {"message", message_of(text)},
                {"locations", Json::array({location_of(diagnostic.where)})},
                {"suppressions", Json::array()}};
    if (diagnostic.severity() == Severity::note)
        result["suppressions"].push_back({{"kind", diagnostic.is_in_baseline ? "external" : "inSource"}});
    if (!diagnostic.fingerprint.empty()) result["partialFingerprints"]["pixvet/v1"] = diagnostic.fingerprint;
    if (diagnostic.witness) result["properties"]["witness"] = json_of(*diagnostic.witness);
    return result;
}

Json driver() {
    Json rules = Json::array();
    for (const Rule rule : all_rules())
        rules.push_back({{"id", to_string(rule)},
                         {"shortDescription", message_of(description_of(rule))},
                         {"help", message_of(fmt::format(
                                      "{} See '{}' in pixvet's docs/rules.md for an example and its fix.",
                                      description_of(rule), to_string(rule)))},
                         {"defaultConfiguration", {{"level", to_string(Diagnostic{rule}.severity())}}}});
    return {{"name", "pixvet"}, {"version", PIXVET_VERSION}, {"rules", rules}};
}

Json invocation_of(const CheckResult& result) {
    Json failures = Json::array();
    for (const FileError& error : result.errors) {
        failures.push_back({{"level", "error"}, {"message", message_of(error.message)}});
        if (!error.file.empty()) failures.back()["locations"] = Json::array({location_of({error.file})});
    }
    return {{"executionSuccessful", failures.empty()}, {"toolExecutionNotifications", failures}};
}

}  // namespace

Json sarif_of(const CheckResult& result) {
    Json found = Json::array();
    Json kernels = Json::array();
    std::map<std::string, std::size_t> known;  // a diagnostic that several kernels share is one result
    for (const KernelResult& kernel : result.kernels) {
        kernels.emplace_back(json_of(kernel)).erase("diagnostics");
        for (const Diagnostic& diagnostic : kernel.diagnostics) {
            const auto [entry, is_new] = known.try_emplace(to_text(diagnostic), found.size());
            if (is_new) found.push_back(result_of(diagnostic));
            if (kernel.name.empty()) continue;
            Json& owners = found[entry->second]["locations"][0]["logicalLocations"];
            const Json owner{{"name", kernel.name}, {"kind", "function"}};
            if (std::find(owners.begin(), owners.end(), owner) == owners.end()) owners.push_back(owner);
        }
    }
    Json run{{"tool", {{"driver", driver()}}},
             {"invocations", Json::array({invocation_of(result)})},
             {"columnKind", "unicodeCodePoints"},
             {"results", found},
             {"properties", {{"kernels", kernels}}}};
    run["originalUriBaseIds"][base_id]["uri"] = uri_of((std::filesystem::current_path() / "").string());
    return {{"$schema",
             "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"},
            {"version", "2.1.0"},
            {"runs", Json::array({run})}};
}

std::string to_sarif(const CheckResult& result) {
    return text_of(sarif_of(result));
}

}  // namespace pixvet
