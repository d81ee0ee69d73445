#pragma once

#include <set>

#include "check/groups/group_terms.hpp"
#include "check/groups/touches.hpp"
#include "check/proof/tracer.hpp"

namespace pixvet {

/// A fault of a work-group as a whole, or a doubt about one.
struct GroupFault {
    Rule rule = Rule::local_race;
    bool is_certain = false;
    const Site* site = nullptr;
    int item = 0;                     ///< who is there, counted through the group
    int other = 0;                    ///< who is not, or does otherwise, or touches the same bytes
    const GroupCall* call = nullptr;  ///< that diverges or is not waited for
    bool arguments_differ = false;    ///< both work-items make the call
    std::optional<Clash> clash;
    /// A race that happens if the group runs as many iterations as the data may ask for.
    bool is_likely = false;

    bool is_like(const GroupFault& fault) const { return rule == fault.rule && site == fault.site; }
    /// The greater, the surer.
    auto sureness() const { return std::pair(is_certain, is_likely); }
};

/// Each rule has one for a site: the first of the surest.
using GroupFaults = std::vector<GroupFault>;

/// Runs each work-item of a group, for one group or for a block of groups at once, and compares what they do.
class GroupSimulation {
public:
    struct Remainder {
        TermId term = no_term;
        int axis = 0;
        std::int64_t divisor = 1;
    };

    /// `summary` and `prover` must outlive this.
    GroupSimulation(const Summary& summary, const GroupTerms& terms, const Prover& prover);

    /// The first call that is not shown to be the same for all work-items of a group, whatever its size.
    const GroupCall* first_varying_call() const;
    /// The first write to local memory, by a work-item or a copy.
    const MemoryAccess* first_local_write() const;

    /// None if all of `groups` are proven free of faults, unless the budget has run out. A certain one is in
    /// each of them.
    GroupFaults run(const Extent& size, const Box& groups, Budget& budget) {
        return follow(size, groups, budget, {});
    }

    /// Whether `groups` are proven without following each iteration of the loops that have a barrier. They
    /// are if those iterations use local memory alike.
    bool proves_in_brief(const Extent& size, const Box& groups, Budget& budget);

private:
    class Item;

    GroupFaults follow(const Extent& size, const Box& groups, Budget& budget,
                       std::span<const LoopId> abridged);

    const Summary& summary_;
    const Prover& prover_;

    std::vector<const MemoryAccess*> accesses_;  // of local memory
    std::vector<Remainder> remainders_;          // among them the local ids
    Tracer tracer_;                              // over the accesses, and then the calls
    std::vector<bool> is_uniform_;               // by call
    std::vector<bool> varying_;                  // by term of the tracer's program
    std::set<TermId> at_barriers_;               // conditions that hold at some barrier
};

/// The local id of the work-item that is counted as `item`.
Extent local_id_of(int item, const Extent& size);

}  // namespace pixvet
