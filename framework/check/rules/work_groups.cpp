// C 6.15.8 and C 6.15.11.

#include "check/rules/work_groups.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "check/groups/simulation.hpp"
#include "check/proof/search.hpp"
#include "check/rules/hazard.hpp"

namespace pixvet {
namespace {

constexpr std::int64_t most_steps = 60'000'000;

std::string_view name_of(const GroupCall& call) {
    switch (call.kind) {
        case GroupCall::barrier: return "barrier";
        case GroupCall::copy: return "copy";
        case GroupCall::wait: return "wait";
    }
    return {};
}

std::string_view deed_of(const MemoryAccess& access) {
    if (access.kind == MemoryAccess::atomic) return "updates";
    return access.writes ? "writes" : "reads";
}

std::string help_for(const GroupFault& fault) {
    if (fault.rule == Rule::async_copy_not_waited)
        return "keep the event that the copy returns, and call wait_group_events(1, &event) on every path to "
               "the end";
    if (fault.arguments_differ)
        return "work out its arguments from get_group_id(), and not from get_local_id() or get_global_id()";
    if (fault.call != nullptr)
        return fmt::format(
            "let every work-item get to the {}: return only after the last one, guard just the reads and "
            "writes, and give the loops around it one count for the whole group",
            name_of(*fault.call));
    if (fault.clash && fault.clash->earlier.access->kind == MemoryAccess::copy)
        return "call wait_group_events() for the copy before this line";
    if (fault.clash && fault.clash->earlier.access == fault.clash->later.access)
        return "give each work-item a cell of its own, let only one write, or use an atomic function; in a "
               "loop, end each iteration with barrier(CLK_LOCAL_MEM_FENCE)";
    return "put barrier(CLK_LOCAL_MEM_FENCE) between the two, where every work-item gets to it";
}

Diagnostic describe_doubt(const GroupFault& fault, std::string_view cause) {
    std::string claim = "no other work-item or copy touches this local memory at the same time";
    if (fault.rule == Rule::async_copy_not_waited)
        claim = "this copy is waited for";
    else if (fault.call != nullptr)
        claim = fmt::format("all work-items of a group get to this {} alike", name_of(*fault.call));
    return {Rule::unproven_access, fault.site->where, fmt::format("cannot prove that {}: {}", claim, cause),
            help_for(fault)};
}

Diagnostic describe_fault(const GroupFault& fault, const Summary& summary, const Extent& size,
                          const Box& groups, const Launch& launch) {
    const NDRange range = launch.range.value_or(NDRange{.dimensions = size[2] > 1 ? 3 : 2});
    const auto global_id = [&](int item) {
        Extent id = local_id_of(item, size);
        for (int axis = 0; axis < 3; ++axis) id[axis] += groups[axis].lo * size[axis];
        return range.global_id(id);
    };
    const auto name = [&](int item) {
        return fmt::format("work-item ({})", fmt::join(global_id(item), ", "));
    };
    Diagnostic found{.rule = fault.rule,
                     .where = fault.site->where,
                     .help = help_for(fault),
                     .notes = {fmt::format("the work-group size is {}", to_string(size, range.dimensions))},
                     .witness = Witness{global_id(fault.item)}};
    if (fault.clash) {
        const auto& [earlier, later] = *fault.clash;
        const auto actor = [&](const Touch& touch) {
            return touch.access->kind == MemoryAccess::copy ? "an async copy" : name(touch.item);
        };
        const std::int64_t offset = std::max(earlier.begin, later.begin);
        found.message =
            fmt::format("{} {} '{}' at byte {}, which {} {} on line {}, with no {} between", actor(later),
                        deed_of(*later.access), summary.objects[later.access->object].name, offset,
                        actor(earlier), deed_of(*earlier.access), earlier.access->site.where.line,
                        earlier.access->kind == MemoryAccess::copy ? "wait" : "barrier");
        found.witness->coord = {static_cast<double>(offset)};
    } else if (fault.rule == Rule::async_copy_not_waited) {
        found.message = fmt::format("{} ends without waiting for this copy", name(fault.item));
    } else if (fault.arguments_differ) {
        found.message = fmt::format("{} and {} of one group pass different arguments to this {}",
                                    name(fault.other), name(fault.item), name_of(*fault.call));
    } else {
        found.message = fmt::format(
            "{} gets to this {}{}, but {} of the same group does not", name(fault.item), name_of(*fault.call),
            fault.site->loop == no_loop ? "" : " in some iteration", name(fault.other));
    }
    return found;
}

struct Located {
    GroupFault fault;
    Box groups;
};

/// One group, then all at once, then the corners for a witness, then ever smaller blocks.
std::optional<Located> search_groups(GroupSimulation& simulation, const Extent& size, const Box& all) {
    if (Budget brief(most_steps / 2); simulation.proves_in_brief(size, all, brief)) return std::nullopt;
    Budget budget(most_steps);
    std::optional<Located> result;  // what one group shows, or what is certain of several
    // A block that takes much longer than one group has lost count of a loop, and is better cut.
    std::int64_t steps_per_block = most_steps;
    const auto is_proven = [&](const Box& groups) {
        const bool is_one_group = std::ranges::all_of(groups, &Range::single);
        const std::int64_t steps = std::min(budget.left(), is_one_group ? most_steps : steps_per_block);
        Budget share(steps);
        const std::optional<GroupFault> fault = simulation.run(size, groups, share);
        budget.spend(steps - share.left());
        if (fault && (fault->is_certain || (is_one_group && !result))) result = {*fault, groups};
        return !fault;
    };
    const auto is_settled = [&] { return (result && result->fault.is_certain) || budget.exhausted(); };

    const bool is_first_proven = is_proven(box_of({}));
    steps_per_block = 3 * (most_steps - budget.left());
    if (is_first_proven && (std::ranges::all_of(all, &Range::single) || is_proven(all))) return std::nullopt;
    for (const int corner : {1, 2, 7})
        if (!is_settled()) is_proven(box_of(corner_of(all, corner)));
    std::vector<Box> pending{all};
    while (!pending.empty() && !result && !budget.exhausted()) {
        const Box groups = pending.back();
        pending.pop_back();
        const auto axis =
            std::ranges::max_element(groups, {}, [](const Range& range) { return range.hi - range.lo; }) -
            groups.begin();
        const std::int64_t middle = (groups[axis].lo + groups[axis].hi) / 2;
        for (const Range& half :
             {Range::between(groups[axis].lo, middle), Range::between(middle + 1, groups[axis].hi)}) {
            Box part = groups;
            part[axis] = half;
            if (!result && !is_proven(part)) pending.push_back(part);
        }
    }
    return result || pending.empty() ? result : Located{};
}

}  // namespace

/// A kernel with no wait at all needs no work-group size to be at fault.
void find_forgotten_waits(ObligationBuilder& obligations) {
    const Summary& summary = obligations.summary;
    if (!summary.unmodelled.empty() ||
        std::ranges::count(summary.group_calls, GroupCall::wait, &GroupCall::kind) > 0)
        return;
    Finding finding{"the kernel never waits for this copy", help_for({Rule::async_copy_not_waited})};
    for (const GroupCall& call : summary.group_calls)
        if (call.kind == GroupCall::copy)
            obligations.hazards.push_back(
                {.rule = Rule::async_copy_not_waited,
                 .site = call.site,
                 .questions = {{call.site.reach}},
                 .describe = [finding](const Evidence&) { return finding; },
                 .claim = "no work-item gets to this copy, which is never waited for",
                 .advice = finding.help});
}

std::optional<Diagnostic> check_work_groups(const Summary& summary, const GroupTerms& terms,
                                            const Prover& prover, const Launch& launch) {
    const auto is_local = [](const MemoryObject& object) { return object.space == Space::local; };
    if (summary.group_calls.empty() && std::ranges::none_of(summary.objects, is_local)) return std::nullopt;
    GroupSimulation simulation(summary, terms, prover);
    GroupFault concern;
    if (const GroupCall* call = simulation.first_varying_call())
        concern = {.rule = Rule::barrier_divergence, .site = &call->site, .call = call};
    else if (const MemoryAccess* write = simulation.first_local_write())
        concern = {.site = &write->site};
    else
        return std::nullopt;

    Extent size{};
    Box all;
    for (int axis = 0; axis < 3; ++axis) {
        if (!prover.range(terms.size[axis]).single()) {
            Diagnostic doubt = describe_doubt(concern, "the launch does not give the work-group size");
            doubt.help =
                "give it with --local and a --size or --global, or declare it with "
                "__attribute__((reqd_work_group_size(X, Y, Z)))";
            return doubt;
        }
        size[axis] = prover.range(terms.size[axis]).lo;
        all[axis] =
            Range::between(0, std::max<std::int64_t>((prover.all_items()[axis].hi + 1) / size[axis] - 1, 0));
    }
    const bool is_too_large = Wide{size[0]} * size[1] * size[2] > most_steps;
    const std::optional<Located> found = is_too_large ? Located{} : search_groups(simulation, size, all);
    if (!found) return std::nullopt;
    if (found->fault.site == nullptr) {
        Diagnostic doubt = describe_doubt(concern, "the groups do too much to be followed one by one");
        doubt.help =
            "count loops and index local memory by get_local_id() and constants, so that all groups are "
            "proven at once";
        return doubt;
    }
    // Without a range, only the first group is sure to exist. What is not modelled may be a barrier or a
    // wait.
    const bool exists = launch.range || corner_of(found->groups, 0) == Extent{};
    if (found->fault.is_certain && exists && summary.unmodelled.empty())
        return describe_fault(found->fault, summary, size, found->groups, launch);
    return describe_doubt(found->fault, "it depends on data, or on what the launch does not give");
}

}  // namespace pixvet
