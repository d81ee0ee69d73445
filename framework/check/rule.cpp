#include "check/diagnostic.hpp"
#include "support/any_of.hpp"

namespace pixvet {
namespace {

struct RuleEntry {
    std::string_view name;
    Severity severity = Severity::error;
    std::string_view description;
};

RuleEntry entry_of(Rule rule) {
    using enum Severity;
    switch (rule) {
        case Rule::write_out_of_bounds:
            return {"write-out-of-bounds", error, "A write is outside the image."};
        case Rule::read_out_of_bounds:
            return {"read-out-of-bounds", error, "A read with no address mode is outside the image."};
        case Rule::buffer_out_of_bounds:
            return {"buffer-out-of-bounds", error, "An access is outside its buffer or array."};
        case Rule::misaligned_access:
            return {"misaligned-access", error, "An address is no multiple of its type's size."};
        case Rule::sampler_integer_coords:
            return {"sampler-integer-coords", error, "Integer coordinates meet a sampler that needs floats."};
        case Rule::sampler_repeat_unnormalized:
            return {"sampler-repeat-unnormalized", error, "A repeating sampler is not normalized."};
        case Rule::sampler_linear_integer:
            return {"sampler-linear-integer", error, "An integer image is read with a linear sampler."};
        case Rule::sampler_mixed_normalization:
            return {"sampler-mixed-normalization", error, "An image's samplers disagree on normalization."};
        case Rule::ndrange_not_divisible:
            return {"ndrange-not-divisible", error, "The global size is no multiple of the local size."};
        case Rule::ndrange_empty: return {"ndrange-empty", error, "A global or local size is zero."};
        case Rule::local_size_required:
            return {"local-size-required", error, "The local size differs from reqd_work_group_size."};
        case Rule::device_limit:
            return {"device-limit", error, "The launch is beyond a limit of the device."};
        case Rule::channel_type_mismatch:
            return {"channel-type-mismatch", error, "A built-in does not suit the image's channel type."};
        case Rule::port_access:
            return {"port-access", error, "A read-only image is written, or a write-only one read."};
        case Rule::image_aliased:
            return {"image-aliased", error, "One image is bound for reading and for writing."};
        case Rule::argument_mismatch:
            return {"argument-mismatch", error, "The host's arguments differ from the kernel's."};
        case Rule::argument_type:
            return {"argument-type", error, "An argument's type has no fixed size on the host."};
        case Rule::pointer_to_pointer:
            return {"pointer-to-pointer", error, "An argument is a pointer to a pointer."};
        case Rule::struct_layout:
            return {"struct-layout", error,
                    "A struct is laid out differently on the host and on the device."};
        case Rule::barrier_divergence:
            return {"barrier-divergence", error, "A group's work-items do not all reach a barrier alike."};
        case Rule::local_race:
            return {"local-race", error, "Two work-items race for a cell of local memory."};
        case Rule::async_copy_type:
            return {"async-copy-type", error, "An async copy is given pointers to a struct."};
        case Rule::async_copy_divergence:
            return {"async-copy-divergence", error, "A group's work-items do not all make one async copy."};
        case Rule::async_copy_not_waited:
            return {"async-copy-not-waited", error, "The kernel can end with an async copy outstanding."};
        case Rule::compile_error:
            return {"compile-error", error, "The source, or a comment addressed to pixvet, is malformed."};
        case Rule::compiler_crash: return {"compiler-crash", error, "A compiler died."};
        case Rule::timeout: return {"timeout", error, "A compiler or a launch did not finish in time."};
        case Rule::unproven_access:
            return {"unproven-access", warning, "An access could be neither proven nor refuted."};
        case Rule::missing_guard:
            return {"missing-guard", warning, "The kernel is safe only if the range equals the image."};
        case Rule::output_not_covered:
            return {"output-not-covered", warning, "Some pixels of an output are never written."};
        case Rule::output_never_written:
            return {"output-never-written", warning, "No write to an output is reachable."};
        case Rule::write_race: return {"write-race", warning, "Two work-items write one pixel."};
        case Rule::unused_port: return {"unused-port", warning, "An input image is never used."};
        case Rule::comma_operator:
            return {"comma-operator", warning, "A list such as (x, y) lacks its vector type."};
        case Rule::half_pixel_offset:
            return {"half-pixel-offset", warning, "A linear read is at whole-number coordinates."};
        case Rule::sampler_coordinate_scale:
            return {"sampler-coordinate-scale", warning, "Pixel positions go to a normalized sampler."};
        case Rule::uninitialized_value:
            return {"uninitialized-value", warning, "A value that was never set is used."};
        case Rule::double_precision:
            return {"double-precision", warning, "An unsuffixed literal makes arithmetic double."};
        case Rule::signed_overflow:
            return {"signed-overflow", warning, "An access depends on signed arithmetic that can overflow."};
        case Rule::division_by_zero: return {"division-by-zero", error, "An integer divisor is zero."};
        case Rule::global_race:
            return {"global-race", error, "Two work-items race for a cell of global memory."};
        case Rule::same_value_race:
            return {"same-value-race", warning, "Work-items race to store one value in a cell."};
        case Rule::endless_loop: return {"endless-loop", error, "A loop never ends."};
        case Rule::constant_vec3_struct:
            return {"constant-vec3-struct", warning, "A constant's struct holds a vector of three lanes."};
        case Rule::contract_violation: return {"contract-violation", error, "The launch breaks a contract."};
        case Rule::missing_contract:
            return {"missing-contract", warning, "The kernel requires what no contract states."};
        case Rule::range_as_size:
            return {"range-as-size", warning, "A rounded-up range is taken for the size of the image."};
        case Rule::unused_argument:
            return {"unused-argument", warning, "A number that is passed is never used."};
        case Rule::variadic_macro:
            return {"variadic-macro", warning,
                    "A macro takes any number of arguments, which some drivers reject."};
    }
    return {};
}

}  // namespace

std::vector<Rule> all_rules() {
    std::vector<Rule> rules;
    for (int i = 0; !to_string(static_cast<Rule>(i)).empty(); ++i) rules.push_back(static_cast<Rule>(i));
    return rules;
}

std::string_view to_string(Rule rule) {
    return entry_of(rule).name;
}

std::string_view to_string(Severity severity) {
    switch (severity) {
        case Severity::error: return "error";
        case Severity::warning: return "warning";
        case Severity::note: return "note";
    }
    return {};
}

Severity severity_of(Rule rule) {
    return entry_of(rule).severity;
}

std::string_view description_of(Rule rule) {
    return entry_of(rule).description;
}

bool is_guardable(Rule rule) {
    return is_any_of(rule, Rule::write_out_of_bounds, Rule::read_out_of_bounds, Rule::buffer_out_of_bounds,
                     Rule::misaligned_access);
}

}  // namespace pixvet
