#include "compare/report/junit.hpp"

#include <fmt/core.h>

#include "support/json.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

/// For an element's text or an attribute. What XML 1.0 cannot hold at all becomes U+FFFD.
std::string escaped(const std::string& bytes) {
    constexpr std::string_view replacement = "\xEF\xBF\xBD";
    std::string text = Json::parse(Json(bytes).dump(-1, ' ', false, Json::error_handler_t::replace));
    for (const char* no_character : {"\xEF\xBF\xBE", "\xEF\xBF\xBF"})
        text = replace_all(text, no_character, replacement);
    std::string xml;
    for (const char c : text) {
        if (std::string_view("<>&\"\t\n\r").find(c) != std::string_view::npos)
            xml += fmt::format("&#{};", static_cast<int>(c));
        else if (static_cast<unsigned char>(c) < ' ')
            xml += replacement;
        else
            xml += c;
    }
    return xml;
}

std::string element_of(const CaseResult& result, const std::string& suite) {
    const std::string start = fmt::format(R"(    <testcase classname="{}" name="{}" time="{:.3f}")", suite,
                                          escaped(result.name), result.seconds);
    if (!result.is_bad()) return start + "/>\n";
    const std::string reason = result.message.empty() ? result.comparison.failures.at(0) : result.message;
    return fmt::format("{0}>\n      <{1} message=\"{2}\">{3}</{1}>\n    </testcase>\n", start,
                       result.outcome == CaseResult::failed ? "failure" : "error",
                       escaped(reason.substr(0, reason.find('\n'))), escaped(to_text(result)));
}

}  // namespace

std::string junit_of(const SuiteResult& run) {
    double seconds = 0;
    for (const CaseResult& result : run.cases) seconds += result.seconds;
    const std::string title = escaped(run.title);
    std::string xml = fmt::format(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n  <testsuite {0}>\n",
        fmt::format(R"(name="{}" tests="{}" failures="{}" errors="{}" time="{:.3f}")", title,
                    run.cases.size(), run.count(CaseResult::failed), run.count(CaseResult::error), seconds));
    if (!run.device.empty()) {
        xml += "    <properties>\n";
        for (const auto& [name, value] :
             {std::pair("device", run.device), {"platform", run.platform}, {"driver", run.driver}})
            xml += fmt::format("      <property name=\"{}\" value=\"{}\"/>\n", name, escaped(value));
        xml += "    </properties>\n";
    }
    for (const CaseResult& result : run.cases) xml += element_of(result, title);
    return xml + "  </testsuite>\n</testsuites>\n";
}

}  // namespace pixvet
