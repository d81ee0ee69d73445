#include "check/groups/simulation.hpp"

#include <algorithm>
#include <utility>

namespace pixvet {
namespace {

constexpr int no_event = -1;
constexpr int steps_per_record = 16;  // which bounds the memory that records take

std::vector<const MemoryAccess*> local_accesses(const Summary& summary) {
    std::vector<const MemoryAccess*> accesses;
    for (const MemoryAccess& access : summary.memory_accesses)
        if (summary.objects[access.object].space == Space::local) accesses.push_back(&access);
    return accesses;
}

std::vector<const Site*> sites_of(const Summary& summary, const std::vector<const MemoryAccess*>& accesses) {
    std::vector<const Site*> sites;
    sites.reserve(accesses.size() + summary.group_calls.size());
    for (const MemoryAccess* access : accesses) sites.push_back(&access->site);
    for (const GroupCall& call : summary.group_calls) sites.push_back(&call.site);
    return sites;
}

std::vector<TermId> values_of(const Summary& summary, const std::vector<const MemoryAccess*>& accesses) {
    std::vector<TermId> values;
    for (const MemoryAccess* access : accesses) {
        values.insert(values.end(), {access->offset, access->bytes});
        values.insert(values.end(), access->stored.keys.begin(), access->stored.keys.end());
    }
    for (const GroupCall& call : summary.group_calls) {
        values.insert(values.end(), call.arguments.begin(), call.arguments.end());
        values.push_back(call.event);
    }
    return values;
}

/// The remainders of a global id that are the same in every group, since the divisor divides its size.
std::vector<GroupSimulation::Remainder> find_remainders(const GroupTerms& group, const Prover& prover) {
    const Terms& terms = prover.terms();
    std::vector<GroupSimulation::Remainder> found;
    for (TermId id = 0; id < terms.size(); ++id) {
        if (terms[id].op != Op::urem && terms[id].op != Op::srem) continue;
        TermId item = terms[id].operands[0];
        if (terms[item].op == Op::zext || terms[item].op == Op::sext) item = terms[item].operands[0];
        if (terms[item].op == Op::add) {
            const auto [a, b, unused] = terms[item].operands;
            item = prover.range(a) == Range::exactly(0) && terms[a].op == Op::input ? b
                   : prover.range(b) == Range::exactly(0)                           ? a
                                                                                    : item;
        }
        if (terms[item].op != Op::work_item) continue;
        const auto axis = static_cast<int>(terms[item].value);
        const Range& size = prover.range(group.size[axis]);
        const Range& divisor = prover.range(terms[id].operands[1]);
        if (size.single() && divisor.single() && divisor.lo > 0 && size.lo % divisor.lo == 0)
            found.push_back({id, axis, divisor.lo});
    }
    return found;
}

std::vector<TermId> pinned_terms(const GroupTerms& terms,
                                 const std::vector<GroupSimulation::Remainder>& remainders) {
    std::vector pinned(terms.exists.begin(), terms.exists.end());
    for (const GroupSimulation::Remainder& remainder : remainders) pinned.push_back(remainder.term);
    return pinned;
}

struct CallMade {
    const GroupCall* call = nullptr;
    std::uint64_t iteration = 0;
    bool is_certain = false;
    std::vector<Range> arguments;

    bool is_same_call(const CallMade& other) const {
        return call == other.call && iteration == other.iteration;
    }
};

Rule divergence_rule(const GroupCall& call) {
    return call.kind == GroupCall::barrier ? Rule::barrier_divergence : Rule::async_copy_divergence;
}

/// Where the calls of work-item `item` part from those of work-item 0.
std::optional<GroupFault> compare_calls(const std::vector<CallMade>& first, const std::vector<CallMade>& own,
                                        int item) {
    for (std::size_t i = 0; i < std::max(first.size(), own.size()); ++i) {
        if (i < first.size() && i < own.size() && first[i].is_same_call(own[i])) {
            if (first[i].is_certain == own[i].is_certain && first[i].arguments == own[i].arguments) continue;
            const auto may_agree = [](const Range& a, const Range& b) { return !meet(a, b).empty(); };
            const bool differ = first[i].is_certain && own[i].is_certain &&
                                !std::ranges::equal(first[i].arguments, own[i].arguments, may_agree);
            return GroupFault{
                divergence_rule(*own[i].call), differ, &own[i].call->site, item, 0, own[i].call, differ};
        }
        // One of the two calls is one that the other work-item never makes.
        const auto is_missing = [&](const std::vector<CallMade>& in, const std::vector<CallMade>& from) {
            return i < in.size() &&
                   std::ranges::none_of(from, [&](const CallMade& made) { return made.is_same_call(in[i]); });
        };
        const bool is_first = is_missing(first, own) || i >= own.size();
        const CallMade& made = is_first ? first[i] : own[i];
        // An uncertain iteration may stand for later ones.
        const bool is_certain = made.is_certain &&
                                (is_first ? is_missing(first, own) : is_missing(own, first)) &&
                                std::ranges::none_of(is_first ? own : first, [&](const CallMade& other) {
                                    return other.call == made.call && !other.is_certain;
                                });
        return GroupFault{divergence_rule(*made.call), is_certain,          &made.call->site,
                          is_first ? 0 : item,         is_first ? item : 0, made.call};
    }
    return std::nullopt;
}

void add_fault(GroupFaults& faults, const GroupFault& fault) {
    const auto known =
        std::ranges::find_if(faults, [&](const GroupFault& other) { return other.is_like(fault); });
    if (known == faults.end())
        faults.push_back(fault);
    else if (fault.sureness() > known->sureness())
        *known = fault;
}

GroupFault race_of(const Clash& clash) {
    return {.rule = clash.is_harmless() ? Rule::same_value_race : Rule::local_race,
            .is_certain = clash.is_certain(),
            .site = &clash.later.access->site,
            .item = clash.later.item,
            .other = clash.earlier.item,
            .clash = clash};
}

/// What the work-items of a group do to local memory.
struct GroupTouches {
    std::vector<Touch> all;  ///< a phase ends at each barrier that is certain
    /// For each of those, as it is if every barrier that may be passed is passed.
    struct Supposed {
        int phase = 0;
        bool is_certain = false;
    };
    std::vector<Supposed> supposed;
    bool has_uncertain_barrier = false;

    void find_races(GroupFaults& faults, Budget& budget,
                    const std::function<bool(const Clash&)>& is_parted) const {
        const bool has_doubtful_call = std::ranges::any_of(
            faults, [](const GroupFault& fault) { return fault.rule == Rule::barrier_divergence; });
        // Races that would follow only from such a doubt are no news.
        if (!has_uncertain_barrier || !has_doubtful_call)
            for (const Clash& clash : find_clashes(all, budget))
                if (!has_uncertain_barrier || !is_parted(clash)) add_fault(faults, race_of(clash));
        if (!has_uncertain_barrier) return;
        std::vector<Touch> touches = all;
        for (std::size_t i = 0; i < all.size(); ++i) {
            touches[i].phase = supposed[i].phase;
            touches[i].is_certain = supposed[i].is_certain;
        }
        for (const Clash& clash : find_clashes(std::move(touches), budget)) {
            GroupFault race = race_of(clash);
            race.is_likely = std::exchange(race.is_certain, false);
            add_fault(faults, race);
        }
        touches = all;
        std::erase_if(touches, [](const Touch& touch) { return !touch.is_certain; });
        for (const Clash& clash : find_clashes(std::move(touches), budget)) add_fault(faults, race_of(clash));
    }
};

}  // namespace

/// Follows one work-item. All of a group make the same copies, so each can be held against those by itself.
class GroupSimulation::Item {
public:
    Item(GroupSimulation& group, int item, GroupTouches& touches, GroupFaults& faults)
        : group_(group), item_(item), touches_(touches), faults_(faults), phase_start_(touches.all.size()) {
        for (const GroupCall& call : group.summary_.group_calls)
            if (call.kind == GroupCall::copy) renew_event(call);
    }

    void visit(const Tracer::Visit& visit, Budget& budget) {
        budget.spend(steps_per_record + std::ssize(copies_));
        const auto accesses = static_cast<int>(group_.accesses_.size());
        if (visit.site < accesses)
            touch(*group_.accesses_[visit.site], visit.is_certain, budget);
        else
            call(visit.site - accesses, visit);
    }

    void finish() {
        for (const Copy& copy : copies_)
            add_fault(faults_, GroupFault{Rule::async_copy_not_waited, copy.is_certain, &copy.call->site,
                                          item_, item_, copy.call});
    }

    std::vector<CallMade> calls;

private:
    /// A copy that may not have been waited for.
    struct Copy {
        const GroupCall* call = nullptr;
        Range event;
        bool is_certain = false;
        std::vector<Touch> touches;
    };

    const Range& value(TermId term) const { return group_.tracer_.value(term); }

    /// Each copy that is made gets an event of its own, also in a loop.
    void renew_event(const GroupCall& copy) { group_.tracer_.pin(copy.event, Range::exactly(events_++)); }

    void hold_against(const Touch& earlier, const Touch& later, bool is_certain) {
        if (!collide(earlier, later)) return;
        add_fault(faults_, GroupFault{.is_certain = is_certain && earlier.is_certain && later.is_certain,
                                      .site = &later.access->site,
                                      .item = item_,
                                      .other = item_,
                                      .clash = Clash{earlier, later}});
    }

    /// Whether the condition holds, if those of the barriers do.
    bool holds_with_barriers(TermId condition) const {
        if (value(condition).is_true() || group_.at_barriers_.contains(condition)) return true;
        const Term& term = group_.summary_.terms[condition];
        return term.op == Op::conjunction && holds_with_barriers(term.operands[1]) &&
               holds_with_barriers(term.operands[0]);
    }

    void touch(const MemoryAccess& access, bool is_certain, Budget& budget) {
        const Tracer& tracer = group_.tracer_;
        Touch touch = touch_at(access, tracer, item_, is_certain && is_sure_);
        touch.phase = phase_;
        touch.value = stored_value_at(access, tracer, [&](TermId key) {
            return !group_.varying_[tracer.program().find(key)] && group_.summary_.terms[key].loop == no_loop;
        });
        for (const Copy& copy : copies_)
            for (const Touch& earlier : copy.touches) hold_against(earlier, touch, copy.is_certain);
        std::vector<Touch>& all = touches_.all;
        if (access.kind != MemoryAccess::copy) {
            all.push_back(touch);
            recall_own_write(all);
            touches_.supposed.push_back(
                {supposed_phase_, touch.is_exact && holds_with_barriers(access.site.reach)});
            return;
        }
        budget.spend(static_cast<std::int64_t>(all.size() - phase_start_));
        for (const Touch& earlier : std::span(all).subspan(phase_start_)) hold_against(earlier, touch, true);
        coming_.push_back(touch);
    }

    void call(int index, const Tracer::Visit& visit) {
        const GroupCall& call = group_.summary_.group_calls[index];
        CallMade made{&call, visit.iteration, visit.is_certain};
        for (const TermId argument : call.arguments) made.arguments.push_back(value(argument));
        if (!group_.is_uniform_[index] &&
            !(made.is_certain && std::ranges::all_of(made.arguments, &Range::single)))
            add_fault(faults_, GroupFault{divergence_rule(call), false, &call.site, item_, item_, &call});
        is_sure_ = is_sure_ && made.is_certain;
        if (call.kind == GroupCall::barrier) pass_barrier(made);
        if (call.kind == GroupCall::copy) start_copy(made);
        if (call.kind == GroupCall::wait) wait(made);
        calls.push_back(std::move(made));
    }

    void pass_barrier(const CallMade& made) {
        const Range& flags = made.arguments[0];
        if (flags.single() && (flags.lo & local_fence) == 0) return;
        ++supposed_phase_;
        if (made.is_certain && flags.single()) {
            ++phase_;
            phase_start_ = touches_.all.size();
        } else {
            is_sure_ = false;
            touches_.has_uncertain_barrier = true;
        }
    }

    void start_copy(const CallMade& made) {
        const Range& given = made.arguments.end()[-2];
        const Range own = Range::exactly(value(made.call->event).lo + 1);
        const Range event = !given.contains(no_event) ? given : given.single() ? own : join(given, own);
        renew_event(*made.call);
        copies_.push_back({made.call, event, made.is_certain, std::exchange(coming_, {})});
    }

    void wait(const CallMade& made) {
        const Range& event = made.arguments[0];
        std::erase_if(copies_, [&](const Copy& copy) {
            return made.is_certain && event.single() && copy.event == event;
        });
        for (Copy& copy : copies_) copy.is_certain = copy.is_certain && meet(copy.event, event).empty();
    }

    GroupSimulation& group_;
    int item_;
    int phase_ = 0;
    int supposed_phase_ = 0;
    GroupTouches& touches_;
    GroupFaults& faults_;
    std::size_t phase_start_;
    bool is_sure_ = true;  // of every call so far, and so of the phase
    int events_ = 0;
    std::vector<Touch> coming_;  // of the copy whose call is visited next
    std::vector<Copy> copies_;
};

GroupSimulation::GroupSimulation(const Summary& summary, const GroupTerms& terms, const Prover& prover)
    : summary_(summary),
      prover_(prover),
      accesses_(local_accesses(summary)),
      remainders_(find_remainders(terms, prover)),
      tracer_(prover, sites_of(summary, accesses_), values_of(summary, accesses_),
              pinned_terms(terms, remainders_)) {
    const Slice& program = tracer_.program();
    varying_ = find_varying(program, tracer_.invariants(), terms, summary.local_loads);
    for (const GroupCall& call : summary.group_calls) {
        std::vector<TermId> inputs = call.arguments;
        inputs.push_back(call.site.reach);
        for (LoopId id = call.site.loop; id != no_loop; id = summary.terms.loops[id].parent)
            inputs.push_back(summary.terms.loops[id].again);
        is_uniform_.push_back(
            prover.range(call.site.reach).is_false() ||
            std::ranges::none_of(inputs, [&](TermId id) { return varying_[program.find(id)]; }));
        for (TermId id = call.site.reach; at_barriers_.insert(id).second;)
            if (const Term& term = summary.terms[id]; term.op == Op::conjunction) {
                at_barriers_.insert(term.operands[1]);
                id = term.operands[0];
            }
    }
    for (const TermId exists : terms.exists) tracer_.pin(exists, Range::boolean(false, true));
}

const GroupCall* GroupSimulation::first_varying_call() const {
    const auto at = std::ranges::find(is_uniform_, false);
    return at == is_uniform_.end() ? nullptr : &summary_.group_calls[at - is_uniform_.begin()];
}

const MemoryAccess* GroupSimulation::first_local_write() const {
    const auto at = std::ranges::find_if(accesses_, [](const MemoryAccess* access) {
        return access->writes || access->kind == MemoryAccess::copy;
    });
    return at == accesses_.end() ? nullptr : *at;
}

bool GroupSimulation::proves_in_brief(const Extent& size, const Box& groups, Budget& budget) {
    std::vector<LoopId> loops;
    for (const GroupCall& call : summary_.group_calls) {
        if (call.kind != GroupCall::barrier) return false;  // a copy can outlast any number of iterations
        for (LoopId id = call.site.loop; id != no_loop; id = summary_.terms.loops[id].parent)
            loops.push_back(id);
    }
    return !loops.empty() && follow(size, groups, budget, loops).empty() && !budget.exhausted();
}

GroupFaults GroupSimulation::follow(const Extent& size, const Box& groups, Budget& budget,
                                    std::span<const LoopId> abridged) {
    GroupFaults faults;
    GroupTouches touches;
    std::vector<CallMade> first_calls;
    for (int item = 0; item < size[0] * size[1] * size[2]; ++item) {
        const Extent id = local_id_of(item, size);
        Box box;
        for (int axis = 0; axis < 3; ++axis) {
            box[axis] = Range::between(groups[axis].lo * size[axis] + id[axis],
                                       groups[axis].hi * size[axis] + id[axis]);
        }
        for (const auto& [term, axis, divisor] : remainders_)
            tracer_.pin(term, Range::exactly(id[axis] % divisor));
        Item follower(*this, item, touches, faults);
        tracer_.run(
            box, [&](const Tracer::Visit& visit) { follower.visit(visit, budget); }, budget, abridged);
        if (budget.exhausted()) {
            std::erase_if(faults, [](const GroupFault& fault) { return !fault.is_certain; });
            return faults;
        }
        follower.finish();
        if (item == 0) first_calls = follower.calls;
        if (const std::optional<GroupFault> parting = compare_calls(first_calls, follower.calls, item)) {
            add_fault(faults, *parting);
            if (!parting->is_certain) continue;
            // Their phases no longer match, so their touches cannot be compared.
            std::erase_if(faults, [](const GroupFault& fault) { return !fault.is_certain; });
            return faults;
        }
    }
    // A barrier that data decides on still parts the accesses that come only with it.
    touches.find_races(faults, budget, [&](const Clash& clash) {
        const BarrierOrder order = barrier_order(summary_, prover_.invariants(), clash.earlier.access->site,
                                                 clash.later.access->site);
        return order.within_iteration && order.across_iterations;
    });
    // Whether two values of one shape differ may show only group by group.
    for (GroupFault& fault : faults)
        if (fault.rule == Rule::local_race && fault.clash && !std::ranges::all_of(groups, &Range::single) &&
            fault.clash->may_be_harmless())
            fault.is_certain = false;
    return faults;
}

Extent local_id_of(int item, const Extent& size) {
    return {item % size[0], item / size[0] % size[1], item / size[0] / size[1]};
}

}  // namespace pixvet
