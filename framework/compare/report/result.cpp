#include "compare/report/result.hpp"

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

}  // namespace pixvet
