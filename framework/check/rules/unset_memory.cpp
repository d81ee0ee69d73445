#include "check/rules/unset_memory.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "check/groups/simulation.hpp"
#include "check/proof/search.hpp"
#include "check/rules/undefined.hpp"

namespace pixvet {
namespace {

/// By object, and by byte from its start: whether that is certain to be unset. Any other may be set.
using ShadowMemory = std::vector<std::vector<char>>;

struct ShadowWrite {
    int object = 0;
    std::int64_t begin = 0;
    std::int64_t end = 0;
    bool is_unset = false;

    std::span<char> bytes_in(ShadowMemory& memory) const {
        std::vector<char>& all = memory[object];
        const std::int64_t first = std::clamp<std::int64_t>(begin, 0, std::ssize(all));
        return std::span(all).subspan(first, std::clamp(end, first, std::ssize(all)) - first);
    }
};

/// The sites that matter: accesses, then barriers, then uses.
struct ShadowSites {
    explicit ShadowSites(const Summary& summary, const Prover& prover) {
        for (const MemoryAccess& access : summary.memory_accesses) {
            if (!summary.objects[access.object].starts_unset) continue;
            accesses.push_back(&access);
            all.push_back(&access.site);
            shown.insert(shown.end(), {access.offset, access.bytes});
            shown.insert(shown.end(), access.unset.begin(), access.unset.end());
            if (is_update(summary, access)) updates.insert(&access);
            defined.push_back(is_store(access) ? std::vector<TermId>{} : access.unset);
        }
        for (const GroupCall& call : summary.group_calls)
            if (call.kind == GroupCall::barrier) all.push_back(&call.site);
        first_use = static_cast<int>(all.size());
        for (const UnsetUse& use : summary.unset_uses) {
            if (prover.range(use.from_memory).is_false()) continue;
            uses.push_back(&use);
            all.push_back(&use.site);
            shown.push_back(use.from_memory);
        }
    }

    /// An atomic update leaves a cell as unset as it was.
    static bool is_store(const MemoryAccess& access) {
        return access.writes && (access.kind != MemoryAccess::atomic || access.unset.empty());
    }

    /// Whether a write stores what is made from the cell's own value, as `++bins[i]` does. That sets nothing.
    static bool is_update(const Summary& summary, const MemoryAccess& write) {
        const auto takes_in = [&](TermId shadow, TermId read) {
            const Term& term = summary.terms[shadow];
            return shadow == read ||
                   (term.op == Op::disjunction && std::ranges::count(term.operands, read) > 0);
        };
        return write.writes && !write.unset.empty() &&
               std::ranges::any_of(summary.memory_accesses, [&](const MemoryAccess& read) {
                   return !read.writes && read.object == write.object && read.offset == write.offset &&
                          std::ranges::equal(write.unset, read.unset, takes_in);
               });
    }

    std::vector<const MemoryAccess*> accesses;
    std::set<const MemoryAccess*> updates;
    std::vector<const UnsetUse*> uses;
    int first_use = 0;
    std::vector<const Site*> all;
    std::vector<TermId> shown;
    std::vector<std::vector<TermId>> defined;
};

/// Each work-item is run to its end by itself, so it learns what the others did before a barrier from the
/// pass before. Passes are repeated until they tell nothing new.
class ShadowRun {
public:
    ShadowRun(const Summary& summary, const ShadowSites& sites, const Prover& prover)
        : summary_(summary), sites_(sites), tracer_(prover, sites.all, sites.shown, {}, sites.defined) {
        constexpr std::int64_t most_bytes = 1 << 16;
        for (const MemoryObject& object : summary.objects)
            blank_.emplace_back(object.starts_unset ? std::min(prover.range(object.bytes).hi, most_bytes) : 0,
                                1);
    }

    /// The uses that are found, each with the first work-item that has it.
    std::map<const UnsetUse*, Extent> found;

    void run_group(const std::vector<Box>& items, Budget& budget) {
        starts_ = {blank_};
        while (!budget.exhausted()) {
            writes_.assign(1, {});
            for (const Box& item : items)
                if (!budget.exhausted()) run_item(item, budget);
            std::vector<ShadowMemory> starts = starts_of_phases(budget);
            if (!found.empty() || starts == starts_) return;
            starts_ = std::move(starts);
        }
    }

private:
    bool is_shared(int object) const { return summary_.objects[object].space == Space::local; }

    std::vector<ShadowMemory> starts_of_phases(Budget& budget) const {
        std::vector<ShadowMemory> starts{blank_};
        for (std::size_t phase = 0; phase + 1 < writes_.size() && !budget.exhausted(); ++phase) {
            ShadowMemory memory = starts.back();
            for (const std::vector<char>& bytes : memory) budget.spend(std::ssize(bytes) / 8);
            for (const bool is_unset : {true, false})
                for (const ShadowWrite& write : writes_[phase])
                    if (write.is_unset == is_unset) std::ranges::fill(write.bytes_in(memory), is_unset);
            starts.push_back(std::move(memory));
        }
        return starts;
    }

    void run_item(const Box& item, Budget& budget) {
        view_ = blank_;
        phase_ = 0;
        knows_phase_ = true;
        const bool is_one_item = std::ranges::all_of(item, &Range::single);
        const auto visit = [&](const Tracer::Visit& at) {
            if (at.site < std::ssize(sites_.accesses))
                return touch(*sites_.accesses[at.site], at.is_certain, budget);
            if (at.site < sites_.first_use) return pass_barrier(at.is_certain, budget);
            const UnsetUse* use = sites_.uses[at.site - sites_.first_use];
            if (is_one_item && at.is_in_certain_iteration && tracer_.value(use->from_memory).is_true())
                found.try_emplace(use, corner_of(item, 0));
        };
        tracer_.run(item, visit, budget);
    }

    void pass_barrier(bool is_certain, Budget& budget) {
        knows_phase_ = knows_phase_ && is_certain;
        if (knows_phase_ && ++phase_ == writes_.size()) writes_.emplace_back();
        for (int object = 0; object < std::ssize(view_); ++object) {
            if (!is_shared(object)) continue;
            view_[object] =
                knows_phase_ && phase_ < starts_.size() ? starts_[phase_][object] : std::vector<char>{};
            budget.spend(std::ssize(view_[object]) / 64);
        }
    }

    void touch(const MemoryAccess& access, bool is_certain, Budget& budget) {
        const Range offset = meet(tracer_.value(access.offset), Range::between(0, Range::all(int32).hi));
        const std::int64_t parts = std::max<std::int64_t>(std::ssize(access.unset), 1);
        const std::int64_t bytes = std::min(tracer_.value(access.bytes).hi, Range::all(int32).hi) / parts;
        for (std::int64_t part = 0; part < parts; ++part) {
            ShadowWrite place{access.object, offset.lo + part * bytes, offset.hi + (part + 1) * bytes};
            const std::span<char> shadow = place.bytes_in(view_);
            budget.spend(4 + std::ssize(shadow) / 32);
            if (!ShadowSites::is_store(access)) {
                const bool is_unset = !shadow.empty() && std::ranges::count(shadow, 0) == 0 &&
                                      std::ssize(shadow) == place.end - place.begin;
                if (!access.unset.empty())
                    tracer_.pin(access.unset[part], Range::boolean(!is_unset, is_unset));
                continue;
            }
            place.is_unset = !access.unset.empty() && tracer_.value(access.unset[part]).is_true();
            if (place.is_unset ? !(is_certain && offset.single() && knows_phase_)
                               : sites_.updates.contains(&access))
                continue;
            std::ranges::fill(shadow, place.is_unset);
            if (is_shared(access.object)) writes_[phase_].push_back(place);
        }
    }

    const Summary& summary_;
    const ShadowSites& sites_;
    Tracer tracer_;
    ShadowMemory blank_;
    std::vector<ShadowMemory> starts_;              // by phase, as the last pass left them
    std::vector<std::vector<ShadowWrite>> writes_;  // to local memory in this pass, by phase

    ShadowMemory view_;  // of the work-item that is running
    std::size_t phase_ = 0;
    bool knows_phase_ = true;
};

/// The work-items of the group of `item`. If its size is open, they may be any.
std::vector<Box> group_around(const Extent& item, const GroupTerms& group, const Prover& prover) {
    constexpr int most_items = 4096;
    Extent size{};
    for (int axis = 0; axis < 3; ++axis) {
        const Range& side = prover.range(group.size[axis]);
        if (!side.single() || side.lo < 1 || side.lo > most_items) return {box_of(item), prover.all_items()};
        size[axis] = side.lo;
    }
    if (size[0] * size[1] * size[2] > most_items) return {box_of(item), prover.all_items()};
    std::vector<Box> items;
    for (int i = 0; i < size[0] * size[1] * size[2]; ++i) {
        Extent id = local_id_of(i, size);
        for (int axis = 0; axis < 3; ++axis) id[axis] += item[axis] / size[axis] * size[axis];
        items.push_back(box_of(id));
    }
    return items;
}

}  // namespace

std::vector<Diagnostic> find_unset_memory(const Summary& summary, const GroupTerms& group,
                                          const Prover& prover, const Launch& launch) {
    const ShadowSites sites(summary, prover);
    if (sites.uses.empty()) return {};
    const bool shares = std::ranges::any_of(sites.accesses, [&](const MemoryAccess* access) {
        return summary.objects[access->object].space == Space::local;
    });
    ShadowRun run(summary, sites, prover);
    Budget budget(8'000'000);
    std::set<Extent> tried;
    for (const int corner : {0, 7, 1, 2}) {
        const Extent item = corner_of(prover.all_items(), launch.range ? corner : 0);
        const std::vector<Box> items = shares ? group_around(item, group, prover) : std::vector{box_of(item)};
        if (run.found.empty() && tried.insert(corner_of(items[0], 0)).second) run.run_group(items, budget);
    }

    std::vector<Diagnostic> diagnostics;
    std::set<std::pair<int, bool>> origins;
    for (const auto& [use, item] : run.found) {
        if (origins.contains({use->origin, true}) ||
            !origins.emplace(use->origin, use->is_exploitable).second)
            continue;
        const Witness witness{launch.range.value_or(NDRange{}).global_id(item)};
        Diagnostic& found = diagnostics.emplace_back(
            Diagnostic{Rule::uninitialized_value,
                       use->site.where,
                       use->what + " comes from an array or local memory that was never set",
                       "set each element before it is read; local memory needs a barrier after that",
                       {fmt::format("work-item ({}) reads it", fmt::join(witness.global_id, ", "))},
                       witness});
        found.is_doubt = use->is_exploitable && !launch.is_written_back;
        if (found.is_doubt) found.notes.emplace_back(exploit_note);
    }
    return diagnostics;
}

}  // namespace pixvet
