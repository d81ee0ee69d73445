// buffer-out-of-bounds and misaligned-access (C 6.3.5).

#include <fmt/core.h>

#include "check/rules/hazard.hpp"

namespace pixvet {
namespace {

Finding describe_overrun(const MemoryAccess& access, const MemoryObject& object, const Evidence& evidence) {
    const Range& offset = evidence.values[0];
    const Range& bytes = evidence.values[1];
    const Range& size = evidence.values[2];
    std::string help = "keep the index from going below 0";
    if (offset.lo >= 0) {
        help = fmt::format("make '{}' larger: this access alone needs {} bytes", object.name,
                           Wide{offset.lo} + bytes.lo);
        const bool is_element = bytes.single() && bytes.lo > 0 && offset.lo % bytes.lo == 0;
        help = is_element ? fmt::format("keep the index below {} (it is {}), or {}", size.hi / bytes.lo,
                                        offset.lo / bytes.lo, help)
                          : "guard this access, or " + help;
    }
    return {fmt::format("{} of {} byte{} at offset {} is outside '{}'{}", access.writes ? "write" : "read",
                        show(bytes, int64), bytes.hi == 1 ? "" : "s", show(offset, int64), object.name,
                        size.single() ? fmt::format(", which has {} bytes", size.lo) : ""),
            help,
            {static_cast<double>(offset.lo)}};
}

Hazard overrun(Builder& build, const MemoryAccess& access, const MemoryObject& object) {
    const TermId last_start = build.make(Op::sub, object.bytes, access.bytes);
    const TermId beyond = build.make(Op::slt, last_start, access.offset);
    const TermId outside = build.either(beyond, build.make(Op::slt, access.offset, build.integer(0, int64)));
    return {
        .rule = Rule::buffer_out_of_bounds,
        .site = access.site,
        .questions = {{build.both(access.site.reach, outside), {access.offset, access.bytes, object.bytes}}},
        .describe = [&](const Evidence& evidence) { return describe_overrun(access, object, evidence); },
        .claim = fmt::format("the {} stays inside '{}'", access.writes ? "write" : "read", object.name),
        .advice = "clamp the index, or test it before this line"};
}

Hazard misalignment(Builder& build, const MemoryAccess& access, const MemoryObject& object) {
    // The start is a multiple of the object's alignment; beyond that, it is anything.
    TermId address = access.offset;
    if (object.alignment < access.alignment) {
        const TermId start = build.make(Op::mul, build.fresh(Op::unknown, int64, no_loop),
                                        build.integer(object.alignment, int64));
        address = build.make(Op::add, address, start);
    }
    const auto is_off = [&](TermId value, int alignment) {
        return build.negation(build.equals(build.make(Op::urem, value, build.integer(alignment, int64)), 0));
    };
    const TermId misaligned =
        build.either(is_off(address, access.alignment),
                     is_off(access.offset, std::min(object.alignment, access.alignment)));
    const std::string advice = fmt::format(
        "use vloadN or vstoreN, which need only an element's alignment, or keep the address a multiple of "
        "{}{}",
        access.alignment,
        object.alignment < access.alignment
            ? fmt::format(" and declare '{}' with __attribute__((aligned({})))", object.name,
                          access.alignment)
            : "");
    return {.rule = Rule::misaligned_access,
            .site = access.site,
            .questions = {{build.both(access.site.reach, misaligned), {access.offset}}},
            .describe = [&, advice](const Evidence& evidence) -> Finding {
                return {
                    fmt::format(
                        "the access to '{}' at offset {} is not aligned to the {} bytes that its type needs",
                        object.name, show(evidence.values[0], int64), access.alignment),
                    advice,
                    {static_cast<double>(evidence.values[0].lo)}};
            },
            .claim = fmt::format("the access to '{}' is aligned to {} bytes", object.name, access.alignment),
            .advice = advice};
}

Hazard subscript_overrun(Builder& build, const Subscript& subscript) {
    Hazard hazard{.rule = Rule::buffer_out_of_bounds, .site = subscript.site};
    if (subscript.index == no_term) {
        hazard.questions = {{subscript.site.reach}};
        hazard.claim = "no work-item gets to this subscript, which is outside its array";
        hazard.advice = "correct the subscript: they count from 0";
        hazard.describe = [help = hazard.advice](const Evidence&) {
            return Finding{"this constant subscript is outside its array", help};
        };
        return hazard;
    }
    const TermId outside = build.outside(subscript.index, build.integer(subscript.length, int64));
    hazard.questions = {{build.both(subscript.site.reach, outside), {subscript.index}}};
    hazard.claim = fmt::format("the subscript stays within its {} elements", subscript.length);
    hazard.advice = fmt::format("keep it from 0 to {}, for example with clamp()", subscript.length - 1);
    hazard.describe = [&](const Evidence& evidence) {
        const Range& index = evidence.values[0];
        return Finding{
            fmt::format("subscript {} is outside an array of {}", show(index, int64), subscript.length),
            fmt::format("keep it from 0 to {}{}", subscript.length - 1,
                        index.lo < 0 ? "" : ", or make the array longer"),
            {static_cast<double>(index.lo)}};
    };
    return hazard;
}

}  // namespace

void find_unmodelled_hazards(ObligationBuilder& obligations) {
    for (const Unmodelled& part : obligations.summary.unmodelled) {
        Hazard& hazard = obligations.hazards.emplace_back(
            Hazard{.site = part.site,
                   .questions = {{part.site.reach}},
                   .claim = fmt::format("{} is safe: the checker does not model it", part.what),
                   .advice = "write the kernel without it"});
        if (!part.is_null_access) continue;
        hazard.claim = "this pointer is not null";
        hazard.advice = "let it point into a buffer or an array on every path to this line";
        hazard.rule = Rule::buffer_out_of_bounds;
        hazard.describe = [help = hazard.advice](const Evidence&) {
            return Finding{"this access is through a null pointer", help};
        };
    }
}

void find_memory_hazards(ObligationBuilder& obligations) {
    const Summary& summary = obligations.summary;
    const auto add = [&](Hazard hazard, std::optional<RuntimeGuard> guard) {
        obligations.hazards.emplace_back(std::move(hazard)).guard = guard;
    };
    for (int i = 0; i < std::ssize(summary.subscripts); ++i)
        add(subscript_overrun(obligations.build, summary.subscripts[i]),
            RuntimeGuard{RuntimeGuard::subscript, i});
    for (int i = 0; i < std::ssize(summary.memory_accesses); ++i) {
        const MemoryAccess& access = summary.memory_accesses[i];
        const MemoryObject& object = summary.objects[access.object];
        std::optional<RuntimeGuard> guard;
        if (access.is_guardable) guard = {RuntimeGuard::memory_access, i};
        add(overrun(obligations.build, access, object), guard);
        if (access.alignment > 1) add(misalignment(obligations.build, access, object), guard);
    }
}

}  // namespace pixvet
