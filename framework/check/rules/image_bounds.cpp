// write-out-of-bounds and read-out-of-bounds (C 6.15.15, C 8.2).

#include <fmt/core.h>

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

std::string advise(const ImageAccess& access, bool is_float, bool may_be_negative) {
    if (access.sampler != no_term && is_float)
        return "give the sampler an address mode, such as CLK_ADDRESS_CLAMP_TO_EDGE";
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

Finding describe_access(const ImageAccess& access, const std::string& name, Type type,
                        const Evidence& evidence) {
    const Range& x = evidence.values[0];
    const Range& y = evidence.values[1];
    const auto* image = evidence.launch.find<ImageArgument>(name);
    const std::string size =
        image != nullptr && image->size ? fmt::format("{}x{} ", image->size->width, image->size->height) : "";
    const bool is_linear = type.is_float && evidence.values[2].is_true();
    const auto number = [&](const Range& value) {
        return type.is_float ? static_cast<float>((value.low + value.high) / 2)
                             : static_cast<double>(value.lo);
    };
    return {fmt::format("{} '{}' at ({}, {}) {} outside the {}image",
                        access.writes ? "write to"
                        : is_linear   ? "linear read of"
                                      : "read of",
                        name, show(x, type), show(y, type), is_linear ? "touches a pixel" : "is", size),
            advise(access, type.is_float, x.lo < 0 || y.lo < 0),
            {number(x), number(y)}};
}

}  // namespace

void find_image_bounds_hazards(ObligationBuilder& obligations) {
    Builder& build = obligations.build;
    for (const ImageAccess& access : obligations.summary.image_accesses) {
        const std::string& name = obligations.name(access.port);
        const Type type = build.type(access.coord[0]);
        const SamplerTerms sampler(
            build, access.sampler != no_term ? access.sampler : build.integer(flags_of(Sampler{})));
        for (const int axis : {0, 1}) {
            const TermId size =
                build.input({axis == 0 ? Input::image_width : Input::image_height, access.port});
            const TermId outside = type.is_float ? footprint_outside(build, access.coord[axis], size, sampler)
                                                 : build.outside(access.coord[axis], size);
            const TermId goal = build.both(build.both(access.site.reach, sampler.unaddressed), outside);
            obligations.hazards.push_back(
                {.rule = access.writes ? Rule::write_out_of_bounds : Rule::read_out_of_bounds,
                 .site = access.site,
                 .questions = {{goal, {access.coord[0], access.coord[1], sampler.linear}}},
                 .describe =
                     [&, type](const Evidence& evidence) {
                         return describe_access(access, name, type, evidence);
                     },
                 .claim = fmt::format("the {} '{}' stays inside the image",
                                      access.writes ? "write to" : "read of", name),
                 .advice = advise(access, type.is_float, true),
                 .guard =
                     RuntimeGuard{RuntimeGuard::image_access,
                                  static_cast<int>(&access - obligations.summary.image_accesses.data())}});
        }
    }
}

}  // namespace pixvet
