// C 6.15.8 and C 6.15.11.

#include "check/rules/work_groups.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "check/groups/simulation.hpp"
#include "check/proof/search.hpp"
#include "check/rules/hazard.hpp"
#include "check/rules/races.hpp"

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

std::string help_for(const GroupFault& fault) {
    if (fault.rule == Rule::async_copy_not_waited)
        return "keep the event that the copy returns, and call wait_group_events(1, &event) on every path to "
               "the end";
    if (fault.rule == Rule::same_value_race) return "let only one work-item write it, before a barrier";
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
        if (fault.rule == Rule::same_value_race) found.notes.emplace_back(same_value_note);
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

/// Looks at one group, then all at once, then the corners for a witness, then ever smaller blocks. A block
/// is done with when it shows nothing new.
class GroupSearch {
public:
    GroupSearch(GroupSimulation& simulation, const Extent& size, const Box& all)
        : simulation_(simulation), size_(size) {
        if (Budget brief(most_steps / 2); simulation.proves_in_brief(size, all, brief)) return;
        examine(box_of({}));
        steps_per_block_ = 3 * (most_steps - budget_.left());
        const bool is_done = std::ranges::all_of(all, &Range::single) || examine(all);
        for (const int corner : {1, 2, 7})
            if (const Extent group = corner_of(all, corner);
                (!is_done || !found.empty()) && group != Extent{})
                examine(box_of(group));
        if (!is_done) bisect(all);
        is_complete = !budget_.exhausted();
    }

    std::vector<Located> found;  ///< what one group shows, or what is certain of several
    bool is_complete = true;

private:
    /// Returns whether the groups have no fault but those that are found.
    bool examine(const Box& groups) {
        if (budget_.exhausted()) return false;
        const bool is_one_group = std::ranges::all_of(groups, &Range::single);
        const std::int64_t steps = std::min(budget_.left(), is_one_group ? most_steps : steps_per_block_);
        Budget share(steps);
        const GroupFaults faults = simulation_.run(size_, groups, share);
        budget_.spend(steps - share.left());
        bool is_known = !share.exhausted();
        for (const GroupFault& fault : faults) {
            const auto like =
                std::ranges::find_if(found, [&](const Located& one) { return one.fault.is_like(fault); });
            if (!is_one_group && !fault.is_certain)
                is_known = is_known && like != found.end();
            else if (like == found.end())
                found.push_back({fault, groups});
            else if (fault.sureness() > like->fault.sureness())
                *like = {fault, groups};
        }
        return is_known;
    }

    void bisect(const Box& all) {
        // Once there is something to mend, a long search for more is not worth the wait.
        const std::int64_t enough = budget_.left() - most_steps / 8;
        const auto is_harmful = [](const Located& one) { return one.fault.rule != Rule::same_value_race; };
        std::vector<Box> pending{all};
        while (!pending.empty() && !budget_.exhausted() &&
               (budget_.left() > enough || std::ranges::none_of(found, is_harmful))) {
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
                if (!examine(part)) pending.push_back(part);
            }
        }
    }

    GroupSimulation& simulation_;
    Extent size_;
    Budget budget_{most_steps};
    // A block that takes much longer than one group has lost count of a loop, and is better cut.
    std::int64_t steps_per_block_ = most_steps;
};

Diagnostic describe_located(const Located& found, const Summary& summary, const Extent& size,
                            const Launch& launch) {
    const GroupFault& fault = found.fault;
    // Without a range, only the first group is sure to exist. What is not modelled may be a barrier or a
    // wait.
    const bool exists = launch.range || corner_of(found.groups, 0) == Extent{};
    if (fault.is_certain && exists && summary.unmodelled.empty())
        return describe_fault(fault, summary, size, found.groups, launch);
    if (fault.rule == Rule::same_value_race)
        return {fault.rule,
                fault.site->where,
                fmt::format("several work-items may write one cell of '{}', with no barrier between",
                            summary.objects[fault.clash->later.object].name),
                help_for(fault),
                {same_value_note}};
    if (!fault.is_likely || !summary.unmodelled.empty())
        return describe_doubt(fault, "it depends on data, or on what the launch does not give");
    Diagnostic race = describe_fault(fault, summary, size, found.groups, launch);
    race.notes.emplace_back(
        "whether the group gets this far depends on data, or on what the launch does not give");
    race.level = Severity::warning;
    race.is_doubt = true;
    return race;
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

std::vector<Diagnostic> check_work_groups(const Summary& summary, const GroupTerms& terms,
                                          const Prover& prover, const Launch& launch,
                                          const std::function<bool()>& has_no_local_race) {
    const auto is_local = [](const MemoryObject& object) { return object.space == Space::local; };
    if (summary.group_calls.empty() && std::ranges::none_of(summary.objects, is_local)) return {};
    GroupSimulation simulation(summary, terms, prover);
    GroupFault concern;
    if (const GroupCall* call = simulation.first_varying_call())
        concern = {.rule = Rule::barrier_divergence, .site = &call->site, .call = call};
    else if (const MemoryAccess* write = summary.is_lowered ? nullptr : simulation.first_local_write())
        concern = {.site = &write->site};
    else
        return {};

    const auto is_settled = [&] {
        return concern.call == nullptr && has_no_local_race && has_no_local_race();
    };
    Extent size{};
    Box all;
    for (int axis = 0; axis < 3; ++axis) {
        if (!prover.range(terms.size[axis]).single()) {
            if (is_settled()) return {};
            Diagnostic doubt = describe_doubt(concern, "the launch does not give the work-group size");
            doubt.help =
                "give it with --local and a --size or --global, or declare it with "
                "__attribute__((reqd_work_group_size(X, Y, Z)))";
            return {doubt};
        }
        size[axis] = prover.range(terms.size[axis]).lo;
        all[axis] =
            Range::between(0, std::max<std::int64_t>((prover.all_items()[axis].hi + 1) / size[axis] - 1, 0));
    }
    std::vector<Located> found;
    bool is_complete = Wide{size[0]} * size[1] * size[2] <= most_steps;
    if (is_complete) {
        GroupSearch search(simulation, size, all);
        found = std::move(search.found);
        is_complete = search.is_complete;
    }

    const auto is_certain = [](const Located& one) { return one.fault.is_certain; };
    if ((!is_complete || !found.empty()) && std::ranges::none_of(found, is_certain) && is_settled())
        return {};

    std::ranges::stable_sort(found, std::greater(), [](const Located& one) { return one.fault.sureness(); });
    std::vector<Diagnostic> diagnostics;
    std::set<std::tuple<Rule, std::string, int>> lines;
    for (const Located& one : found) {
        if (lines.emplace(one.fault.rule, one.fault.site->where.file, one.fault.site->where.line).second)
            diagnostics.push_back(describe_located(one, summary, size, launch));
        is_complete = is_complete || one.fault.rule != Rule::same_value_race;
    }
    if (is_complete) return diagnostics;
    diagnostics.push_back(describe_doubt(concern, "the groups do too much to be followed one by one"));
    diagnostics.back().help =
        "count loops and index local memory by get_local_id() and constants, so that all groups are proven "
        "at once";
    return diagnostics;
}

std::vector<Diagnostic> check_sub_groups(const Summary& summary, const GroupTerms& terms,
                                         const Prover& prover) {
    std::vector<Diagnostic> doubts;
    for (const Site& call : summary.sub_group_calls) {
        std::vector<TermId> controls = controls_of(summary.terms, call.reach, call.loop);
        const std::size_t count = controls.size();
        for (const Flow& load : summary.local_loads) controls.push_back(load.from);
        const Slice program = slice(summary.terms, controls, Loops::ending);
        const std::vector<bool> varying =
            find_varying(program, program.pick(prover.invariants()), terms, summary.local_loads);
        if (!prover.range(call.reach).is_false() &&
            std::ranges::any_of(std::span(controls).first(count),
                                [&](TermId id) { return varying[program.find(id)]; }))
            doubts.push_back(
                {.rule = Rule::unproven_access,
                 .where = call.where,
                 .message = "cannot prove that all work-items of a sub-group get to this call alike",
                 .help = "make the call outside the test, with a neutral value for those that fail it",
                 .cause = "sub-group"});
    }
    return doubts;
}

}  // namespace pixvet
