#pragma once

#include <memory>
#include <string>
#include <vector>

#include "check/program.hpp"
#include "jobs/json.hpp"

// What `check` found, and the three ways to show it.

namespace pixvet::cli {

struct CheckedFile {
    std::string name;
    std::shared_ptr<const Program> program;  ///< null if there is an error
    std::vector<Report> reports;
    std::string error;  ///< why it could not be checked
};

using CheckResults = std::vector<CheckedFile>;

void print_as_text(const CheckResults& results, bool with_layouts);
void print_as_json(const CheckResults& results, bool with_layouts, bool passed);
Json sarif_of(const CheckResults& results);

}  // namespace pixvet::cli
