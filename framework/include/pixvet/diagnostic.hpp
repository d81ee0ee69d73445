#pragma once

#include <cstdint>
#include <optional>
#include <pixvet/error.hpp>
#include <string>
#include <string_view>
#include <vector>

// What the checker and the runtime guards find, as plain values.

namespace pixvet {

/// docs/rules.md describes each. Store a rule's name, since its number may change between releases.
enum class Rule {
    write_out_of_bounds,
    read_out_of_bounds,
    buffer_out_of_bounds,
    misaligned_access,
    sampler_integer_coords,
    sampler_repeat_unnormalized,
    sampler_linear_integer,
    sampler_mixed_normalization,
    ndrange_not_divisible,
    ndrange_empty,
    local_size_required,
    device_limit,
    channel_type_mismatch,
    port_access,
    image_aliased,
    argument_mismatch,
    argument_type,
    pointer_to_pointer,
    struct_layout,
    barrier_divergence,
    local_race,
    async_copy_type,
    async_copy_divergence,
    async_copy_not_waited,
    compile_error,
    compiler_crash,  ///< this and `timeout` are failures of a compiler or a device, and give no verdict
    timeout,
    unproven_access,
    missing_guard,
    output_not_covered,
    output_never_written,
    write_race,
    unused_port,
    comma_operator,
    half_pixel_offset,
    sampler_coordinate_scale,
    uninitialized_value,
    double_precision,
    signed_overflow,
    division_by_zero,
    global_race,
    same_value_race,
    endless_loop,
    constant_vec3_struct,
    contract_violation,
    missing_contract,
    range_as_size,
    unused_argument,
    variadic_macro,
};

enum class Severity { error, warning, note };

PIXVET_API std::vector<Rule> all_rules();

/// The stable name, such as "write-out-of-bounds".
PIXVET_API std::string_view to_string(Rule rule);
PIXVET_API std::string_view to_string(Severity severity);

PIXVET_API Severity severity_of(Rule rule);

/// One sentence.
PIXVET_API std::string_view description_of(Rule rule);

/// A place in a kernel's source.
struct Location {
    std::string file;
    int line = 0;      ///< from 1; 0 if unknown
    int column = 0;    ///< in bytes, from 1
    std::string text;  ///< of the line
};

/// A work-item that is certain to commit the fault.
struct Witness {
    std::vector<std::int64_t> global_id;
    std::vector<double> coord;  ///< of an image access; the byte offset or the subscript of any other
};

struct Diagnostic {
    Rule rule = Rule::compile_error;
    Location where;
    std::string message;
    std::string help;  ///< what to change; it may be empty
    std::vector<std::string> notes;
    std::optional<Witness> witness;

    /// In place of the rule's own severity. A suppressed diagnostic is a note.
    std::optional<Severity> level;
    /// Of the doubts that have the same, one is reported, with the lines of the others in a note.
    std::string cause;
    /// A warning that leaves the launch unproven, as `unproven-access` always does.
    bool is_doubt = false;
    /// From `check` and `watch`. It stays the same when lines move.
    std::string fingerprint;
    bool is_in_baseline = false;  ///< then it is a note

    Severity severity() const { return level.value_or(severity_of(rule)); }
};

/// In a compiler's manner, over several lines, each of which ends in a newline.
PIXVET_API std::string to_text(const Diagnostic& diagnostic);

enum class Verdict { safe, unproven, unsafe };
PIXVET_API std::string_view to_string(Verdict verdict);

/// The ranges for which a verdict holds: the one that was given, or else the image's size, rounded up or not.
enum class RangeNeed { as_given, any_rounded_up, exact_size };

/// A compiler crashed or hung, or a launch did not finish. what() is the diagnostic as text.
class PIXVET_API ToolFailure : public SystemError {
public:
    explicit ToolFailure(Diagnostic diagnostic);

    /// Its rule is `compiler_crash` or `timeout`.
    const Diagnostic& diagnostic() const { return diagnostic_; }

private:
    Diagnostic diagnostic_;
};

}  // namespace pixvet
