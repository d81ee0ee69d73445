#include "compiler/summary/unset.hpp"

#include <algorithm>
#include <set>

namespace pixvet {
namespace {

/// These may drop the unset part of a value. Where the author wrote one, a flow says that it does not.
bool is_mask(Op op) {
    return is_any_of(op, Op::bit_and, Op::trunc, Op::urem);
}

class Shadows {
public:
    /// `seeds` are the shadows of the leaves that may be unset. Only terms below `count` get one.
    Shadows(Builder& build, const DataFlow& flow, const std::map<TermId, TermId>& seeds, TermId count)
        : build_(build), never_(build.boolean(false)), shadows_(count, never_), origins_(count, no_term) {
        if (seeds.empty()) return;
        const Terms& terms = build.terms();
        std::vector<TermId> leaves;
        leaves.reserve(seeds.size());
        for (const auto& [leaf, shadow] : seeds) leaves.push_back(leaf);
        const Dependence::Marks may_be_unset = Dependence(terms, flow.flows).users_of(leaves);
        std::multimap<TermId, TermId> sources;
        for (const auto [from, to] : flow.flows) sources.emplace(to, from);

        for (TermId id = 0; id < count; ++id) {
            if (!may_be_unset[id]) continue;
            if (const auto cell = flow.cells.find(id); cell != flow.cells.end()) {
                shadows_[id] = of(cell->second);
                origins_[id] = origins_[cell->second];
                continue;
            }
            shadows_[id] = seeds.contains(id) ? seeds.at(id) : of_operands(terms[id]);
            for (auto [source, end] = sources.equal_range(id); source != end; ++source)
                if (terms.within(terms[id].loop, terms[of(source->second)].loop))
                    shadows_[id] = build.either(shadows_[id], of(source->second));
            Lanes from(terms[id].operands.begin(), terms[id].operands.end());
            for (auto [source, end] = sources.equal_range(id); source != end; ++source)
                from.push_back(source->second);
            if (const LoopVariable* variable = terms.variable_of(id)) from.push_back(variable->first);
            origins_[id] = origin_of(from) == no_term ? id : origin_of(from);
        }
        for (Loop& loop : build.terms().loops)
            for (const auto [term, first, next] : std::vector(loop.variables))
                if (term < count && may_be_unset[term])
                    loop.variables.push_back({shadows_[term], of(first), of(next)});
    }

    TermId of(TermId id) const { return id == no_term ? never_ : shadows_[id]; }

    TermId of(const DataFlow::Use& use) const {
        TermId unset = build_.boolean(use.is_whole && !use.values.empty());
        for (const TermId value : use.values)
            unset = use.is_whole ? build_.both(unset, of(value)) : build_.either(unset, of(value));
        return build_.both(use.counts, unset);
    }

    /// A leaf whose being unset would make one of the values so.
    TermId origin_of(const Lanes& values) const {
        const auto first = std::ranges::find_if(values, [&](TermId id) { return of(id) != never_; });
        return first == values.end() ? no_term : origins_[*first];
    }

private:
    TermId of_operands(Term term) {
        const auto [a, b, c] = term.operands;
        switch (term.op) {
            case Op::loop_variable: return build_.fresh(Op::loop_variable, bool1, term.loop);
            case Op::select: return build_.select(a, of(b), of(c));
            case Op::exit: return build_.seen_from(term.loop, of(a));
            case Op::holds: return never_;
            // The second operand may be a branch's, which is only computed if the first leaves it open.
            case Op::conjunction: return build_.either(of(a), build_.both(a, of(b)));
            case Op::disjunction: return build_.either(of(a), build_.both(build_.negation(a), of(b)));
            default: return is_mask(term.op) ? never_ : build_.either(of(a), of(b));
        }
    }

    Builder& build_;
    TermId never_;
    std::vector<TermId> shadows_;
    std::vector<TermId> origins_;
};

/// Whether a value is only ever handed on, from where nothing was stored.
bool is_never_set(const Terms& terms, TermId value) {
    std::set<TermId> seen;
    for (Lanes pending{value}; !pending.empty();) {
        const TermId id = pending.back();
        pending.pop_back();
        const Term& term = terms[id];
        if (!is_any_of(term.op, Op::undefined, Op::select, Op::exit, Op::loop_variable)) return false;
        if (!seen.insert(id).second) continue;
        if (term.op == Op::select) pending.insert(pending.end(), {term.operands[1], term.operands[2]});
        if (term.op == Op::exit) pending.push_back(term.operands[0]);
        if (const LoopVariable* variable = terms.variable_of(id))
            pending.insert(pending.end(), {variable->first, variable->next});
    }
    return true;
}

/// Gives the reads of memory that starts unset their free terms.
std::map<TermId, TermId> seed_reads(Builder& build, const DataFlow& flow, Summary& summary) {
    std::map<TermId, TermId> seeds;
    for (std::size_t i = 0; i < flow.transferred.size(); ++i) {
        MemoryAccess& access = summary.memory_accesses[i];
        const bool reads = !access.writes || access.kind == MemoryAccess::atomic;
        if (!reads || !summary.objects[access.object].starts_unset) continue;
        for (const TermId lane : flow.transferred[i]) {
            if (!seeds.contains(lane)) seeds[lane] = build.fresh(Op::unknown, bool1, access.site.loop);
            access.unset.push_back(seeds[lane]);
        }
    }
    return seeds;
}

}  // namespace

void find_unset_uses(Builder& build, const DataFlow& flow, Summary& summary) {
    const TermId never = build.boolean(false);
    const TermId count = summary.terms.size();
    std::map<TermId, TermId> variables;
    for (TermId id = 0; id < count; ++id)
        if (summary.terms[id].op == Op::undefined) variables[id] = build.boolean(true);
    const Shadows of_variables(build, flow, variables, count);
    const Shadows of_memory(build, flow, seed_reads(build, flow, summary), count);

    std::vector<DataFlow::Use> uses = flow.uses;
    for (std::size_t i = 0; i < flow.transferred.size(); ++i) {
        MemoryAccess& access = summary.memory_accesses[i];
        const MemoryObject& object = summary.objects[access.object];
        const Lanes& lanes = flow.transferred[i];
        if (!access.writes || access.kind != MemoryAccess::plain) continue;
        if (object.space == Space::global) {
            uses.push_back({{access.site, "the value that is stored here"}, lanes, build.boolean(true)});
        } else if (object.starts_unset) {
            for (const TermId lane : lanes)
                access.unset.push_back(build.either(of_variables.of(lane), of_memory.of(lane)));
        }
    }
    for (DataFlow::Use& use : uses) {
        use.use.from_variable = of_variables.of(use);
        use.use.from_memory = of_memory.of(use);
        use.use.origin = (use.use.from_variable != never ? of_variables : of_memory).origin_of(use.values);
        if (use.use.from_variable != never || use.use.from_memory != never)
            summary.unset_uses.push_back(std::move(use.use));
    }
    for (const auto& [index, colour] : flow.colours) {
        int& channels = summary.image_accesses[index].channels;
        channels = static_cast<int>(colour.size());
        while (channels > 1 && (build.constant(of_variables.of(colour[channels - 1])) == 1 ||
                                is_never_set(summary.terms, colour[channels - 1])))
            --channels;
    }
}

}  // namespace pixvet
