#include <algorithm>
#include <map>
#include <pixvet/jobs.hpp>

#include "graph/measured.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

std::string csv_field(const std::string& text) {
    return text.find_first_of(",\"\r\n") == std::string::npos ? text
                                                              : '"' + replace_all(text, "\"", "\"\"") + '"';
}

}  // namespace

std::string to_csv(const std::vector<JobResult>& images) {
    std::string text = "input";
    std::vector<std::string> columns;
    std::multimap<std::string, const JobResult*> rows;
    for (const JobResult& image : images) {
        rows.emplace(image.input, &image);
        for (const auto& [name, value] : image.values)
            if (std::ranges::count(columns, name) == 0) text += "," + csv_field(columns.emplace_back(name));
    }
    text += '\n';
    for (const auto& [input, image] : rows) {
        // A spreadsheet would take such a name for a formula.
        text += csv_field(input.find_first_of("=+-@\t\r") == 0 && input != "-" ? "./" + input : input);
        for (const std::string& column : columns) {
            text += ',';
            if (const auto found = image->values.find(column);
                !image->exception && found != image->values.end() && !found->second.bytes.empty())
                text += to_text(found->second, found->second.bytes.size());
        }
        text += '\n';
    }
    return text;
}

}  // namespace pixvet
