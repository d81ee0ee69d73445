#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <pixvet/error.hpp>
#include <set>

#include "compare/suite/suite.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

/// A case's own name selects nothing else, whatever characters it has.
std::vector<const Case*> named(const Suite& suite, const std::string& name) {
    if (const auto exact = std::ranges::find(suite.cases, name, &Case::name); exact != suite.cases.end())
        return {&*exact};
    std::vector<const Case*> found;
    std::vector<std::string> names;
    for (const Case& test : suite.cases) {
        if (test.group == name || fnmatch(name.c_str(), test.name.c_str(), 0) == 0) found.push_back(&test);
        names.push_back(test.name);
    }
    if (!found.empty()) return found;
    const std::optional<std::string> near = closest(name, names);
    throw InputError(
        fmt::format("'{}' selects no case{}", name, near ? ": did you mean '" + *near + "'?" : ""));
}

}  // namespace

std::vector<const Case*> select_cases(const Suite& suite, const std::vector<std::string>& names) {
    if (suite.cases.empty()) throw InputError("the suite has no case: begin one with the line [[case]]");
    std::set<const Case*> selected;
    for (const std::string& name : names)
        for (const Case* test : named(suite, name)) selected.insert(test);
    if (names.empty())
        for (const Case& test : suite.cases) selected.insert(&test);
    return {selected.begin(), selected.end()};
}

}  // namespace pixvet
