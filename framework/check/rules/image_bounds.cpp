// write-out-of-bounds and read-out-of-bounds (C 6.15.15, C 8.2).

#include <fmt/format.h>

#include "check/rules/hazard.hpp"
#include "check/rules/sampler_terms.hpp"

namespace pixvet {
namespace {

/// A nearest read takes texel floor(u); a linear one takes floor(u - 0.5) and the next, even with no weight.
TermId footprint_outside(Builder& build, TermId coord, TermId size, const SamplerTerms& sampler) {
    const TermId extent = build.make(Op::from_signed, float32, size);
    const TermId u = build.select(sampler.normalized, build.make(Op::fmul, coord, extent), coord);
    const TermId margin = build.select(sampler.linear, build.floating(0.5), build.floating(0));
    const TermId end =
        build.select(sampler.linear, build.make(Op::fadd, extent, build.floating(-0.5)), extent);
    return build.negation(build.both(build.make(Op::fle, margin, u), build.make(Op::flt, u, end)));
}

/// `text` in brackets, unless it binds tighter than any operator.
std::string as_operand(const std::string& text) {
    int depth = 0;
    for (const char c : text) {
        depth += (c == '(' || c == '[') - (c == ')' || c == ']');
        if (depth == 0 && std::string_view(" +-*/%?<>&|^").find(c) != std::string_view::npos)
            return '(' + text + ')';
    }
    return text;
}

std::string advise(const ImageAccess& access, const Parameter& port, bool is_float, bool may_be_negative) {
    if (access.sampler != no_term && is_float)
        return "give the sampler an address mode, such as CLK_ADDRESS_CLAMP_TO_EDGE";
    if (port.kind != Parameter::image)
        return "test the coordinate on each axis of the image before this line";
    const std::string size = fmt::format("get_image_dim({})", access.image_text);
    if (access.coord_text.empty())
        return fmt::format("{} only if the coordinate is from 0 to below {}",
                           access.writes ? "write" : "read", size);
    if (!access.writes)
        return fmt::format(
            "read through a sampler with CLK_ADDRESS_CLAMP_TO_EDGE, or at clamp({}, (int2)(0), {} - 1)",
            access.coord_text, size);
    const std::string at = as_operand(access.coord_text);
    if (!may_be_negative && access.site.loop == no_loop && access.site.caller_line == 0)
        return fmt::format("before this line, add: if (any({} >= {})) return;", at, size);
    return fmt::format("write only if (all({0} >= 0) && all({0} < {1}))", at, size);
}

Finding describe_access(const ImageAccess& access, const Parameter& port, Type type,
                        const Evidence& evidence) {
    const auto* image = evidence.launch.find<ImageArgument>(port.name);
    std::vector<std::string> coord;
    std::vector<int> sides;
    Finding finding;
    bool is_negative = false;
    for (int axis = 0; axis < port.axes; ++axis) {
        const Range& value = evidence.values[axis < 2 ? axis : 3];
        coord.push_back(show(value, type));
        finding.coord.push_back(type.is_float ? static_cast<float>((value.low + value.high) / 2)
                                              : static_cast<double>(value.lo));
        is_negative = is_negative || value.lo < 0;
        if (image != nullptr && image->size)
            sides.push_back(
                std::array{image->size->width, image->size->height, image->depth.value_or(1)}[axis]);
    }
    const bool is_linear = type.is_float && evidence.values[2].is_true();
    finding.message = fmt::format("{} '{}' at ({}) {} outside the {}{}image",
                                  access.writes ? "write to"
                                  : is_linear   ? "linear read of"
                                                : "read of",
                                  port.name, fmt::join(coord, ", "), is_linear ? "touches a pixel" : "is",
                                  fmt::join(sides, "x"), sides.empty() ? "" : " ");
    finding.help = advise(access, port, type.is_float, is_negative);
    return finding;
}

}  // namespace

void find_image_bounds_hazards(ObligationBuilder& obligations) {
    Builder& build = obligations.build;
    for (const ImageAccess& access : obligations.summary.image_accesses) {
        const std::string& name = obligations.name(access.port);
        const Type type = build.type(access.coord[0]);
        const SamplerTerms sampler(
            build, access.sampler != no_term ? access.sampler : build.integer(flags_of(Sampler{})));
        const Parameter& port = obligations.summary.signature.parameters[access.port];
        // A read with a sampler clamps its layer (C 8.4).
        const int axes = port.axes - (port.has_layers && access.sampler != no_term ? 1 : 0);
        for (int axis = 0; axis < axes; ++axis) {
            const TermId size = build.input(Input::image_side(axis, access.port));
            const TermId outside = type.is_float ? footprint_outside(build, access.coord[axis], size, sampler)
                                                 : build.outside(access.coord[axis], size);
            const TermId goal = build.both(build.both(access.site.reach, sampler.unaddressed), outside);
            std::vector<TermId> shown{access.coord[0], access.coord[1], sampler.linear};
            if (port.axes == 3) shown.push_back(access.coord[2]);
            obligations.hazards.push_back(
                {.rule = access.writes ? Rule::write_out_of_bounds : Rule::read_out_of_bounds,
                 .site = access.site,
                 .questions = {{goal, shown}},
                 .describe =
                     [&, type](const Evidence& evidence) {
                         return describe_access(access, port, type, evidence);
                     },
                 .claim = fmt::format("the {} '{}' stays inside the image",
                                      access.writes ? "write to" : "read of", name),
                 .advice = advise(access, port, type.is_float, true),
                 .guard =
                     RuntimeGuard{RuntimeGuard::image_access,
                                  static_cast<int>(&access - obligations.summary.image_accesses.data())}});
        }
    }
}

}  // namespace pixvet
