#include "check/sampler_fix.hpp"

#include <fmt/core.h>

#include "check/launch.hpp"

namespace pixvet {

bool fixes_samplers(std::string_view resolved) {
    return resolved.find(fmt::format("#define {} 1\n", sampler_fix_macro)) != std::string_view::npos;
}

std::int64_t fixed_sampler(std::int64_t flags, bool has_integer_coords, bool gives_integers) {
    if (has_integer_coords) flags &= ~sampler_flag::normalized;
    if (has_integer_coords || gives_integers) flags &= ~sampler_flag::linear;
    if ((flags & sampler_flag::linear) == 0) flags |= sampler_flag::nearest;
    const std::int64_t address = flags & sampler_flag::address;
    const bool repeats = address == Sampler::repeat || address == Sampler::mirrored_repeat;
    if (address == Sampler::none || (repeats && (flags & sampler_flag::normalized) == 0))
        flags = (flags & ~sampler_flag::address) | Sampler::clamp_to_edge;
    return flags;
}

bool is_fixable(const ImageAccess& access, const Terms& terms) {
    if (access.sampler == no_term || terms[access.sampler].op != Op::constant) return false;
    const std::int64_t flags = terms[access.sampler].value;
    return fixed_sampler(flags, !terms[access.coord[0]].type.is_float, access.texel != Texel::floating) !=
           flags;
}

}  // namespace pixvet
