#include "compare/report/result.hpp"

#include <algorithm>

namespace pixvet {

std::string_view to_string(CaseResult::Outcome outcome) {
    switch (outcome) {
        case CaseResult::failed: return "failed";
        case CaseResult::error: return "error";
        case CaseResult::updated: return "updated";
        case CaseResult::passed: return "passed";
    }
    return {};
}

std::size_t RunResult::count(CaseResult::Outcome outcome) const {
    return std::ranges::count(cases, outcome, &CaseResult::outcome);
}

}  // namespace pixvet
