// Legal code that gives wrong pixels: half-pixel-offset (C 8.2), sampler-coordinate-scale and range-as-size.

#include <fmt/core.h>

#include <algorithm>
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

/// A float that is one term over an integer.
struct Ratio {
    TermId dividend = no_term;
    TermId divisor = no_term;
};

std::optional<Ratio> ratio_of(const Terms& terms, TermId id) {
    const auto [a, b, unused] = terms[id].operands;
    if (terms[id].op == Op::fmul) {
        for (const auto& [factor, inverse] : {std::pair(a, b), std::pair(b, a)})
            if (const std::optional<Ratio> ratio =
                    terms[inverse].op == Op::fdiv ? ratio_of(terms, inverse) : std::nullopt;
                ratio && terms[ratio->dividend].op == Op::constant &&
                decode(terms[ratio->dividend].value, float64).low == 1)
                return Ratio{factor, ratio->divisor};
    }
    if (terms[id].op != Op::fdiv || !is_any_of(terms[b].op, Op::from_signed, Op::from_unsigned))
        return std::nullopt;
    return Ratio{a, terms[b].operands[0]};
}

void find_normalized_corners(ObligationBuilder& obligations, const ImageAccess& access,
                             const std::vector<Shape>& shapes) {
    Builder& build = obligations.build;
    const SamplerTerms sampler(build, access.sampler);
    TermId slip = build.both(sampler.linear, sampler.normalized);
    for (const int axis : {0, 1}) {
        const std::optional<Ratio> ratio = ratio_of(build.terms(), access.coord[axis]);
        if (!ratio || !shapes[ratio->dividend].is_position || !shapes[ratio->dividend].is_whole) return;
        const TermId side = build.input(Input::image_side(axis, access.port));
        slip = build.both(slip, build.make(Op::eq, build.resize(ratio->divisor, int32, true), side));
    }
    obligations.warn(Rule::half_pixel_offset, access.site, slip,
                     {fmt::format("this linear read of '{}' is at the corner of a pixel, so it averages four",
                                  obligations.name(access.port)),
                      "add 0.5f to the position before it is divided by the size"});
}

void find_range_as_size(ObligationBuilder& obligations) {
    const Summary& summary = obligations.summary;
    Builder& build = obligations.build;
    const auto output = std::ranges::find(summary.image_accesses, true, &ImageAccess::writes);
    if (!summary.asks_range || output == summary.image_accesses.end()) return;
    for (const ImageAccess& access : summary.image_accesses) {
        TermId is_larger = build.boolean(false);
        const Slice part = slice(build.terms(), access.coord, Loops::cut);
        for (const Term& term : part.terms.list) {
            if (!is_any_of(term.op, Op::fdiv, Op::sdiv, Op::udiv)) continue;
            for (const Term& leaf :
                 slice(part.terms, std::span(term.operands).subspan(1, 1), Loops::cut).terms.list)
                if (const Input input = Input::unpack(leaf.value);
                    leaf.op == Op::input && input.kind == Input::global_size && input.index < 2)
                    is_larger = build.either(
                        is_larger,
                        build.make(Op::slt, build.input(Input::image_side(input.index, output->port)),
                                   build.input(input)));
        }
        if (build.constant(is_larger) == 0) continue;
        obligations.warn(
            Rule::range_as_size, access.site, is_larger,
            {fmt::format("get_global_size() scales this coordinate, but the range is larger than '{}'",
                         obligations.name(output->port)),
             fmt::format("divide by get_image_dim({})", output->image_text)},
            -1);
    }
}

}  // namespace

void find_pixel_slips(ObligationBuilder& obligations) {
    Builder& build = obligations.build;
    const std::vector<Shape> shapes = shapes_of(build.terms());
    find_range_as_size(obligations);
    for (const ImageAccess& access : obligations.summary.image_accesses) {
        if (access.sampler != no_term) find_normalized_corners(obligations, access, shapes);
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
