// Legal code that gives wrong pixels: half-pixel-offset (C 8.2) and sampler-coordinate-scale.

#include <fmt/core.h>

#include <cmath>

#include "check/rules/hazard.hpp"
#include "check/rules/sampler_terms.hpp"

namespace pixvet {
namespace {

/// What is known of a term as a coordinate.
struct Shape {
    bool follows_item = false;
    bool is_position = false;  ///< a global id, plus what is the same for all work-items
    bool is_whole = false;
};

std::vector<Shape> shapes_of(const Terms& terms) {
    std::vector<Shape> shapes(terms.size());
    for (TermId id = 0; id < terms.size(); ++id) {
        const Term& term = terms[id];
        const auto operand = [&](int i) {
            return term.operands[i] == no_term ? Shape{} : shapes[term.operands[i]];
        };
        const Shape a = operand(0);
        const Shape b = operand(1);
        Shape& shape = shapes[id] = {a.follows_item || b.follows_item || operand(2).follows_item, false,
                                     !term.type.is_float};
        switch (term.op) {
            case Op::work_item: shape = {true, true, true}; break;
            case Op::constant:
                shape.is_whole = shape.is_whole || std::fmod(decode(term.value, float64).low, 1) == 0;
                break;
            case Op::sext:
            case Op::zext:
            case Op::trunc:
            case Op::from_signed:
            case Op::from_unsigned:
            case Op::fconvert: shape = a; break;
            case Op::fneg: shape.is_whole = a.is_whole; break;
            case Op::add:
            case Op::sub:
            case Op::fadd:
                shape.is_position = (a.is_position && !b.follows_item) ||
                                    (term.op != Op::sub && b.is_position && !a.follows_item);
                shape.is_whole = a.is_whole && b.is_whole;
                break;
            default: break;
        }
    }
    return shapes;
}

}  // namespace

void find_pixel_slips(ObligationBuilder& obligations) {
    Builder& build = obligations.build;
    const std::vector<Shape> shapes = shapes_of(build.terms());
    for (const ImageAccess& access : obligations.summary.image_accesses) {
        const Shape& x = shapes[access.coord[0]];
        const Shape& y = shapes[access.coord[1]];
        if (access.sampler == no_term || !build.type(access.coord[0]).is_float || !x.is_position ||
            !y.is_position)
            continue;
        const SamplerTerms sampler(build, access.sampler);
        const std::string& name = obligations.name(access.port);
        if (x.is_whole && y.is_whole)
            obligations.warn(
                Rule::half_pixel_offset, access.site,
                build.both(sampler.linear, build.negation(sampler.normalized)),
                {fmt::format(
                     "this linear read of '{}' is at whole-number coordinates, so it averages four pixels",
                     name),
                 "add 0.5f to both coordinates, where a pixel's centre is"});
        obligations.warn(
            Rule::sampler_coordinate_scale, access.site,
            build.both(sampler.normalized, build.negation(sampler.repeating)),
            {fmt::format("'{}' is read at pixel positions, but its sampler takes coordinates from 0 to 1",
                         name),
             fmt::format("use CLK_NORMALIZED_COORDS_FALSE, or divide by convert_float2(get_image_dim({}))",
                         access.image_text)});
    }
}

}  // namespace pixvet
