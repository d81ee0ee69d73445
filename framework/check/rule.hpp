#pragma once

#include <string_view>
#include <vector>

namespace pixvet {

/// docs/rules.md describes each.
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
};

enum class Severity { error, warning, note };

std::vector<Rule> all_rules();

/// The stable name, such as "write-out-of-bounds".
std::string_view to_string(Rule rule);
std::string_view to_string(Severity severity);

Severity severity_of(Rule rule);

/// One sentence.
std::string_view description_of(Rule rule);

/// Whether a runtime guard can catch the fault.
bool is_guardable(Rule rule);

}  // namespace pixvet
