#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "check/rule.hpp"

namespace pixvet {

struct Location {
    std::string file;
    int line = 0;      ///< from 1; 0 if unknown
    int column = 0;    ///< in bytes, from 1
    std::string text;  ///< of the line
};

/// Whether two have the same file, line and column.
bool is_same_place(const Location& one, const Location& other);

/// A work-item that is certain to commit the fault.
struct Witness {
    std::vector<std::int64_t> global_id;
    std::vector<double> coord;  ///< of an image access; the byte offset or the subscript of any other
};

struct Diagnostic {
    Rule rule = Rule::compile_error;
    Location where;
    std::string message;
    std::string help;
    std::vector<std::string> notes;
    std::optional<Witness> witness;

    /// In place of the rule's own. A suppressed diagnostic is a note.
    std::optional<Severity> level;
    /// It is about an argument, so it reads the same at each line that uses that.
    bool is_about_argument = false;
    /// A warning that leaves the launch unproven, as `unproven-access` always does.
    bool is_doubt = false;

    Severity severity() const { return level.value_or(severity_of(rule)); }
};

enum class Verdict { safe, unproven, unsafe };
std::string_view to_string(Verdict verdict);

/// The ranges for which a verdict holds.
enum class RangeNeed { as_given, any_rounded_up, exact_size };

/// What the checker found in one launch of one kernel, or in all that meet its assumptions.
struct Report {
    std::string kernel;
    std::vector<Diagnostic> diagnostics;
    std::vector<std::string> assumptions;
    RangeNeed needs = RangeNeed::as_given;

    bool has(Rule rule) const;
    /// An error that is suppressed makes it `unproven`.
    Verdict verdict() const;
};

/// In a compiler's manner, over several lines, each of which ends in a newline.
std::string to_text(const Diagnostic& diagnostic);

}  // namespace pixvet
