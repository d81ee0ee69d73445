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

/// What follows a row's input and page.
std::string csv_cells(const std::vector<std::string>& columns, const ByLabel<Value>& values) {
    std::string text;
    for (const std::string& column : columns) {
        text += ',';
        if (const auto found = values.find(column); found != values.end() && !found->second.bytes.empty())
            text += to_text(found->second, found->second.bytes.size());
    }
    return text + '\n';
}

}  // namespace

std::string to_csv(const std::vector<JobResult>& images) {
    const bool has_pages =
        std::ranges::any_of(images, [](const JobResult& image) { return !image.page_values.empty(); });
    std::string text = has_pages ? "input,page" : "input";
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
        const std::string name =
            csv_field(input.find_first_of("=+-@\t\r") == 0 && input != "-" ? "./" + input : input);
        const std::vector<ByLabel<Value>> pages = image->exception ? std::vector<ByLabel<Value>>(1)
                                                  : image->page_values.empty() ? std::vector{image->values}
                                                                               : image->page_values;
        for (std::size_t page = 0; page < pages.size(); ++page)
            text +=
                name + (has_pages ? "," + std::to_string(page + 1) : "") + csv_cells(columns, pages[page]);
    }
    return text;
}

}  // namespace pixvet
