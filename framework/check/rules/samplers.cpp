// The sampler-* errors (C 6.15.15.1 and 6.15.15.2).

#include <fmt/core.h>

#include <set>

#include "check/rules/hazard.hpp"
#include "check/rules/sampler_terms.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

Hazard hazard_of(Rule rule, const ImageAccess& access, std::vector<Question> questions,
                 const Finding& finding, const std::string& name) {
    return {.rule = rule,
            .site = access.site,
            .questions = std::move(questions),
            .describe = [finding](const Evidence&) { return finding; },
            .claim = fmt::format("the sampler suits this read of '{}'", name),
            .advice = finding.help};
}

Hazard integer_coords(Builder& build, const ImageAccess& access, const std::string& name) {
    const SamplerTerms sampler(build, access.sampler);
    const TermId unsuitable =
        build.either(sampler.linear, build.either(sampler.normalized, sampler.repeating));
    const std::string help =
        "use CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST, or pass float2 "
        "coordinates (the centre of pixel p is at convert_float2(p) + 0.5f)";
    const Question question{build.both(access.site.reach, unsuitable),
                            {sampler.normalized, sampler.repeating, sampler.linear}};
    Hazard hazard = hazard_of(Rule::sampler_integer_coords, access, {question}, {.help = help}, name);
    hazard.describe = [name, help](const Evidence& evidence) {
        std::vector<std::string> traits;
        for (const int i : {0, 1, 2})
            if (evidence.values[i].is_true())
                traits.emplace_back(std::array{"normalized", "repeating", "linear"}[i]);
        return Finding{fmt::format("'{}' is read at integer coordinates through a {} sampler", name,
                                   join_words(traits, "and")),
                       help};
    };
    return hazard;
}

void find_mixed_normalization(ObligationBuilder& obligations, const ImageAccess& first,
                              const ImageAccess& second) {
    Builder& build = obligations.build;
    const std::string& name = obligations.name(first.port);
    const TermId one = SamplerTerms(build, first.sampler).normalized;
    const TermId other = SamplerTerms(build, second.sampler).normalized;
    for (const bool normalized : {false, true}) {
        // Two questions, since the reads need not be one work-item's.
        const TermId here = build.both(second.site.reach, normalized ? other : build.negation(other));
        const TermId there = build.both(first.site.reach, normalized ? build.negation(one) : one);
        if (build.constant(here) == 0 || build.constant(there) == 0) continue;
        const Finding finding{
            fmt::format("'{}' is read through {} sampler here, and through {} one on line {}", name,
                        normalized ? "a normalized" : "an unnormalized",
                        normalized ? "an unnormalized" : "a normalized", first.site.where.line),
            fmt::format("give all samplers of '{}' the same CLK_NORMALIZED_COORDS setting, and scale the "
                        "coordinates by get_image_dim()",
                        name)};
        obligations.hazards.push_back(
            hazard_of(Rule::sampler_mixed_normalization, second, {{here}, {there}}, finding, name));
    }
}

}  // namespace

void find_sampler_hazards(ObligationBuilder& obligations) {
    Builder& build = obligations.build;
    std::vector<const ImageAccess*> distinct;
    std::set<std::array<int, 3>> seen;
    for (const ImageAccess& access : obligations.summary.image_accesses) {
        if (access.sampler == no_term) continue;
        const std::string& name = obligations.name(access.port);
        const SamplerTerms sampler(build, access.sampler);
        const auto add = [&](Rule rule, TermId fault, const Finding& finding) {
            obligations.hazards.push_back(
                hazard_of(rule, access, {{build.both(access.site.reach, fault)}}, finding, name));
        };
        if (!build.type(access.coord[0]).is_float)
            obligations.hazards.push_back(integer_coords(build, access, name));
        add(Rule::sampler_repeat_unnormalized,
            build.both(sampler.repeating, build.negation(sampler.normalized)),
            {fmt::format("'{}' is read through a repeating sampler that is not normalized", name),
             build.type(access.coord[0]).is_float
                 ? "use CLK_NORMALIZED_COORDS_TRUE with coordinates from 0 to 1, or CLK_ADDRESS_CLAMP_TO_EDGE"
                 : "use CLK_ADDRESS_CLAMP_TO_EDGE, and wrap the integer coordinates with %"});
        if (access.texel != Texel::floating)
            add(Rule::sampler_linear_integer, sampler.linear,
                {fmt::format("'{}' is read as integers through a linear sampler", name),
                 "use CLK_FILTER_NEAREST, or read_imagef on a normalized format such as rgba8"});

        if (!seen.insert({access.port, access.sampler, access.site.reach}).second) continue;
        // A sampler that a loop changes may differ from itself.
        distinct.push_back(&access);
        const bool varies = !build.constant(access.sampler) && build.terms()[access.sampler].op != Op::input;
        for (const ImageAccess* earlier : distinct)
            if (earlier->port == access.port && (varies || earlier->sampler != access.sampler))
                find_mixed_normalization(obligations, *earlier, access);
    }
}

}  // namespace pixvet
