// C99 6.7.3.1: bytes that are modified, and are accessed through a restrict pointer, may be accessed through
// no other.

#include "check/rules/restrict.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "check/model/builder.hpp"

namespace pixvet {
namespace {

/// The questions whether one work-item gets to the same bytes through both parameters. Nothing if no
/// work-items can, together or alone.
std::optional<std::vector<Question>> shared_bytes(const Summary& summary, const Prover& prover,
                                                  Builder& build, std::array<int, 2> parameters,
                                                  std::int64_t shift) {
    std::optional<std::vector<Question>> questions;
    const auto is_through = [&](const MemoryAccess& access, int parameter) {
        return summary.objects[access.object].parameter == parameter &&
               !prover.range(access.site.reach).is_false();
    };
    const auto end_of = [&](const MemoryAccess& access) {
        return Wide{prover.range(access.offset).hi} + prover.range(access.bytes).hi;
    };
    for (const MemoryAccess& a : summary.memory_accesses) {
        for (const MemoryAccess& b : summary.memory_accesses) {
            if (!is_through(a, parameters[0]) || !is_through(b, parameters[1]) || (!a.writes && !b.writes) ||
                end_of(a) <= Wide{prover.range(b.offset).lo} + shift ||
                end_of(b) + shift <= prover.range(a.offset).lo)
                continue;
            if (!questions) questions.emplace();
            if (!summary.terms.within(a.site.loop, b.site.loop) &&
                !summary.terms.within(b.site.loop, a.site.loop))
                continue;
            const TermId meets =
                build.make(Op::eq, a.offset, build.make(Op::add, b.offset, build.integer(shift, int64)));
            questions->push_back(
                {.goal = build.both(build.both(a.site.reach, b.site.reach), meets), .needs_proof = false});
        }
    }
    return questions;
}

}  // namespace

std::vector<Diagnostic> check_restrict(const Summary& summary, const Prover& prover, const Launch& launch) {
    std::vector<Diagnostic> found;
    const std::vector<Parameter>& parameters = summary.signature.parameters;
    for (int i = 0; i < std::ssize(parameters); ++i) {
        const auto* own = launch.find<BufferArgument>(parameters[i].name);
        if (!parameters[i].is_restrict || own == nullptr || !own->memory) continue;
        for (int j = 0; j < std::ssize(parameters); ++j) {
            const auto* other = launch.find<BufferArgument>(parameters[j].name);
            if (other == nullptr || other->memory != own->memory || (parameters[j].is_restrict && j <= i))
                continue;
            Terms terms = summary.terms;
            Builder build(terms);
            const auto questions = shared_bytes(summary, prover, build, {i, j}, other->start - own->start);
            if (!questions) continue;
            const std::vector<Answer> answers = prover.for_terms(terms).answer(*questions, {});
            const bool is_certain = std::ranges::count(answers, Answer::certain, &Answer::kind) > 0;
            found.push_back(
                {is_certain ? Rule::argument_mismatch : Rule::unproven_access, parameters[i].where,
                 fmt::format(fmt::runtime(is_certain ? "'{}' is restrict, but the kernel also gets to its "
                                                       "bytes through '{}', and changes them"
                                                     : "cannot prove that '{}', which is restrict, and '{}' "
                                                       "are used for different bytes of their one buffer"),
                             parameters[i].name, parameters[j].name),
                 "pass two buffers, or remove restrict"});
        }
    }
    return found;
}

}  // namespace pixvet
