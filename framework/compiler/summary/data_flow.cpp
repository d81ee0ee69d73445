#include "compiler/summary/data_flow.hpp"

#include <algorithm>
#include <iterator>

#include "compiler/summary/stored_values.hpp"
#include "compiler/summary/unset.hpp"

namespace pixvet {
namespace {

/// A compiler may forward a store to any load from its object. One term stands for each object's contents.
std::vector<Flow> with_flows_through_memory(Builder& build, const DataFlow& flow, const Summary& summary) {
    std::vector<Flow> flows = flow.flows;
    std::vector<TermId> contents;
    std::generate_n(std::back_inserter(contents), summary.objects.size(),
                    [&] { return build.fresh(Op::unknown, int32, no_loop); });
    for (std::size_t i = 0; i < flow.transferred.size(); ++i) {
        const MemoryAccess& access = summary.memory_accesses[i];
        const TermId whole = contents[access.object];
        for (const TermId lane : flow.transferred[i])
            flows.push_back(access.writes && access.kind == MemoryAccess::plain ? Flow{lane, whole}
                                                                                : Flow{whole, lane});
    }
    return flows;
}

/// All that decides where the kernel's accesses go, and who gets to them and to its barriers.
std::vector<TermId> terms_of_accesses(const Summary& summary) {
    std::vector<TermId> roots;
    const auto add = [&](const Site& site, const std::vector<TermId>& values) {
        std::ranges::copy(controls_of(summary.terms, site.reach, site.loop), std::back_inserter(roots));
        std::ranges::copy(values, std::back_inserter(roots));
    };
    for (const ImageAccess& access : summary.image_accesses)
        add(access.site, {access.coord.begin(), access.coord.end()});
    for (const MemoryAccess& access : summary.memory_accesses)
        add(access.site, {access.offset, access.bytes});
    for (const Subscript& subscript : summary.subscripts) add(subscript.site, {subscript.index});
    for (const GroupCall& call : summary.group_calls) add(call.site, call.arguments);
    for (const Site& call : summary.sub_group_calls) add(call, {});
    return roots;
}

/// Keeps the operations that an access depends on, with the flows by which it does. Any division matters.
void keep_partial_operations(const Dependence& dependence, const Dependence::Marks& needed,
                             const std::vector<Flow>& flows, Summary& summary) {
    std::vector<TermId> results;
    for (PartialOperation& operation : summary.partial_operations) {
        if (!needed[operation.result]) operation.result = no_term;
        results.push_back(operation.result);
    }
    std::erase_if(summary.partial_operations, [&](const PartialOperation& operation) {
        return operation.result == no_term && (operation.rule != Rule::division_by_zero || summary.is_own);
    });
    const Dependence::Marks affected = dependence.users_of(results);
    std::ranges::copy_if(flows, std::back_inserter(summary.flows),
                         [&](const Flow& flow) { return affected[flow.from] && needed[flow.to]; });
}

/// A value has several if its pointer may be to several objects.
std::map<TermId, int> count_loads(const DataFlow& flow, const Summary& summary) {
    std::map<TermId, int> loads;
    for (std::size_t i = 0; i < flow.transferred.size(); ++i)
        for (const TermId lane : flow.transferred[i])
            loads[lane] += summary.memory_accesses[i].writes ? 0 : 1;
    return loads;
}

void find_settings(const DataFlow& flow, const Dependence::Marks& needed, Summary& summary) {
    const std::map<TermId, int> loads = count_loads(flow, summary);
    std::vector<bool> is_written(summary.objects.size());
    for (const MemoryAccess& access : summary.memory_accesses)
        if (access.writes) is_written[access.object] = true;
    for (std::size_t i = 0; i < flow.transferred.size(); ++i) {
        const MemoryAccess& access = summary.memory_accesses[i];
        if (!is_written[access.object] && summary.terms[access.offset].op == Op::constant)
            std::ranges::copy_if(flow.transferred[i], std::back_inserter(summary.settings),
                                 [&](TermId lane) { return needed[lane] && loads.at(lane) == 1; });
    }
}

void find_local_loads(const DataFlow& flow, const Dependence::Marks& needed, Summary& summary) {
    // Nothing rules out the races of a lowered kernel, or of a pointer that may be to other memory.
    const std::map<TermId, int> loads = count_loads(flow, summary);
    for (std::size_t i = 0; i < flow.transferred.size() && !summary.is_lowered; ++i) {
        const MemoryAccess& access = summary.memory_accesses[i];
        if (access.writes || access.kind != MemoryAccess::plain ||
            summary.objects[access.object].space != Space::local)
            continue;
        for (const TermId lane : flow.transferred[i])
            if (needed[lane] && loads.at(lane) == 1) summary.local_loads.push_back({access.offset, lane});
    }
}

void drop_unused_terms(Summary& summary, std::vector<TermId> roots) {
    for_each_term(summary, [&](TermId& id) { roots.push_back(id); });
    // A site is got to again and again even if none of its terms changes in the loop.
    const auto keep_loops = [&](const Site& site) {
        std::ranges::copy(controls_of(summary.terms, site.reach, site.loop), std::back_inserter(roots));
    };
    for (const Site& loop : summary.loops) keep_loops(loop);
    for (const UnsetUse& use : summary.unset_uses) keep_loops(use.site);
    // The work-group size stays even if only a pixel's value has it, to tell the runner not to change it.
    for (TermId id = 0; id < summary.terms.size(); ++id)
        if (const Term& term = summary.terms[id];
            term.op == Op::input && Input::unpack(term.value).kind == Input::local_size)
            roots.push_back(id);
    Slice kept = slice(summary.terms, roots, Loops::whole);
    for_each_term(summary, [&](TermId& id) { id = kept.find(id); });
    summary.terms = std::move(kept.terms);
}

}  // namespace

void finish_summary(Builder& build, const DataFlow& flow, Summary& summary) {
    find_unset_uses(build, flow, summary);
    const std::vector<Flow> flows = with_flows_through_memory(build, flow, summary);
    const std::vector<TermId> roots = terms_of_accesses(summary);
    const Dependence dependence(summary.terms, flows);
    const Dependence::Marks needed = dependence.sources_of(roots);
    keep_partial_operations(dependence, needed, flows, summary);
    find_settings(flow, needed, summary);
    find_local_loads(flow, needed, summary);
    describe_stored_values(build, flow, Dependence(summary.terms).sources_of(roots), summary);
    drop_unused_terms(summary, roots);
}

}  // namespace pixvet
