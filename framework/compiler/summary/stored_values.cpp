#include "compiler/summary/stored_values.hpp"

#include <algorithm>
#include <set>

#include "check/groups/group_terms.hpp"

namespace pixvet {
namespace {

class KeyFinder {
public:
    /// Shared memory has one value for all who read it between two barriers, or that read is a race itself.
    KeyFinder(Builder& build, const DataFlow& flow, const Dependence::Marks& kept, const Summary& summary)
        : terms_(summary.terms), kept_(kept), sources_(flow.read_at) {
        for (const auto [from, to] : flow.flows)
            if (terms_[to].op == Op::unknown) sources_[to].push_back(from);
        std::set<int> written;
        for (const MemoryAccess& access : summary.memory_accesses)
            if (access.writes) written.insert(access.object);
        has_barrier_in_loop_ = std::ranges::any_of(
            summary.group_calls, [](const GroupCall& call) { return call.site.loop != no_loop; });
        if (!summary.group_calls.empty()) {
            const GroupTerms group(build);
            groups_.assign(group.group_id.begin(), group.group_id.end());
        }
        for (std::size_t i = 0; i < flow.transferred.size(); ++i) {
            const MemoryAccess& access = summary.memory_accesses[i];
            const bool changes = written.contains(access.object);
            const bool is_private = summary.objects[access.object].space == Space::private_memory;
            if (access.writes) continue;
            for (const TermId lane : flow.transferred[i]) {
                Lanes& sources = sources_[lane];
                sources.push_back(access.offset);
                if (changes) sources.insert(sources.end(), groups_.begin(), groups_.end());
                if (changes)
                    (is_private || access.kind == MemoryAccess::atomic ? own_ : changing_).insert(lane);
            }
        }
    }

    /// Nothing if the value hangs on what one work-item alone can know, or on too much to be worth following.
    std::optional<std::vector<TermId>> keys_of(Lanes pending, LoopId loop) const {
        constexpr std::size_t most_terms = 2000;
        std::set<TermId> seen;
        std::vector<TermId> keys;
        while (!pending.empty()) {
            const TermId id = pending.back();
            pending.pop_back();
            if (id == no_term || !seen.insert(id).second) continue;
            if (is_key(id, loop)) {
                keys.push_back(id);
            } else if (seen.size() > most_terms || !add_sources(id, loop, pending)) {
                return std::nullopt;
            }
        }
        return keys;
    }

private:
    bool is_key(TermId id, LoopId loop) const {
        const Term& term = terms_[id];
        if (!terms_.within(loop, term.loop)) return false;
        return is_any_of(term.op, Op::work_item, Op::loop_variable) || std::ranges::count(groups_, id) > 0 ||
               (id < std::ssize(kept_) && kept_[id] &&
                is_any_of(family_of(term.op), OpFamily::integer, OpFamily::logic));
    }

    bool add_sources(TermId id, LoopId loop, Lanes& pending) const {
        const Term& term = terms_[id];
        pending.insert(pending.end(), term.operands.begin(), term.operands.end());
        if (term.op == Op::exit) pending.push_back(terms_.loops[term.value].again);
        if (term.op == Op::loop_variable) {
            for (const LoopVariable& variable : terms_.loops[term.loop].variables)
                if (variable.term == id) pending.insert(pending.end(), {variable.first, variable.next});
            return true;
        }
        // What is not modelled and has no source is the leeway that a built-in has.
        const auto sources = sources_.find(id);
        if (sources == sources_.end()) return family_of(term.op) != OpFamily::data || term.op == Op::unknown;
        pending.insert(pending.end(), sources->second.begin(), sources->second.end());
        const bool spans_barriers = has_barrier_in_loop_ && loop != no_loop && term.loop != no_loop;
        return !own_.contains(id) && !(changing_.contains(id) && spans_barriers);
    }

    const Terms& terms_;
    const Dependence::Marks& kept_;
    std::map<TermId, Lanes> sources_;
    std::set<TermId> own_;       // loads whose value may differ at one address
    std::set<TermId> changing_;  // loads whose value may differ after a barrier
    Lanes groups_;
    bool has_barrier_in_loop_ = false;
};

}  // namespace

void describe_stored_values(Builder& build, const DataFlow& flow, const Dependence::Marks& kept,
                            Summary& summary) {
    if (summary.is_own || !summary.unmodelled.empty()) return;
    const KeyFinder finder(build, flow, kept, summary);
    std::map<Lanes, int> shapes;
    for (std::size_t i = 0; i < flow.transferred.size(); ++i) {
        MemoryAccess& access = summary.memory_accesses[i];
        const Lanes& value = flow.transferred[i];
        if (!access.writes || access.kind != MemoryAccess::plain || value.empty() ||
            summary.objects[access.object].space == Space::private_memory)
            continue;
        if (auto keys = finder.keys_of(value, access.site.loop))
            access.stored = {shapes.try_emplace(value, shapes.size()).first->second, std::move(*keys),
                             summary.terms[access.bytes].value <= access.alignment};
    }
}

}  // namespace pixvet
