#include "compiler/summary/stored_values.hpp"

#include <algorithm>
#include <iterator>
#include <set>

#include "check/groups/group_terms.hpp"

namespace pixvet {
namespace {

/// A value as a formula of its keys.
struct Recipe {
    std::vector<std::int64_t> shape;
    std::vector<TermId> keys;
};

class RecipeFinder {
public:
    RecipeFinder(Builder& build, const DataFlow& flow, const Dependence::Marks& kept, const Summary& summary)
        : terms_(summary.terms), kept_(kept), applications_(flow.applications) {
        has_barrier_in_loop_ = std::ranges::any_of(
            summary.group_calls, [](const GroupCall& call) { return call.site.loop != no_loop; });
        std::set<int> written;
        for (const MemoryAccess& access : summary.memory_accesses)
            if (access.writes) written.insert(access.object);
        for (std::size_t i = 0; i < flow.transferred.size(); ++i)
            if (const MemoryAccess& access = summary.memory_accesses[i]; !access.writes)
                add_load(build, summary, access, flow.transferred[i], written.contains(access.object));
    }

    /// Nothing if the value hangs on what one work-item alone can know, or on too much to be worth following.
    std::optional<Recipe> recipe_of(Lanes pending, LoopId loop) const {
        constexpr std::size_t most_terms = 2000;
        enum Token { absent = -1, repeated = -2, key = -3 };
        std::map<TermId, std::int64_t> seen;
        Recipe recipe{{std::ssize(pending)}};
        while (!pending.empty()) {
            const TermId id = pending.back();
            pending.pop_back();
            if (id == no_term) {
                recipe.shape.push_back(absent);
            } else if (const auto [known, is_new] = seen.try_emplace(id, seen.size()); !is_new) {
                recipe.shape.insert(recipe.shape.end(), {repeated, known->second});
            } else if (is_key(id, loop)) {
                recipe.shape.insert(recipe.shape.end(), {key, terms_[id].type.bits});
                recipe.keys.push_back(id);
            } else if (seen.size() > most_terms || !take_apart(id, loop, recipe, pending)) {
                return std::nullopt;
            }
        }
        return recipe;
    }

private:
    /// Shared memory has one value for all of a group who read it between two barriers, or that read is a
    /// race itself.
    void add_load(Builder& build, const Summary& summary, const MemoryAccess& load, const Lanes& lanes,
                  bool changes) {
        const Space space = summary.objects[load.object].space;
        const bool is_of_group = changes && (space == Space::local || !summary.group_calls.empty());
        if (is_of_group && groups_.empty()) {
            const GroupTerms group(build);
            groups_.assign(group.group_id.begin(), group.group_id.end());
        }
        for (int i = 0; i < std::ssize(lanes); ++i) {
            DataFlow::Application application{{load.object, i, changes ? load.site.order : -1},
                                              {load.offset, load.bytes}};
            if (is_of_group) std::ranges::copy(groups_, std::back_inserter(application.arguments));
            const auto [known, is_new] = applications_.try_emplace(lanes[i], application);
            // A pointer that may be to several objects has a load for each.
            if (known->second.function[0] != load.object ||
                (changes && (space == Space::private_memory || load.kind == MemoryAccess::atomic)))
                own_.insert(lanes[i]);
            if (changes) changing_.insert(lanes[i]);
        }
    }

    bool is_key(TermId id, LoopId loop) const {
        const Term& term = terms_[id];
        if (!terms_.within(loop, term.loop)) return false;
        return is_any_of(term.op, Op::work_item, Op::loop_variable) || std::ranges::count(groups_, id) > 0 ||
               (id < std::ssize(kept_) && kept_[id] &&
                is_any_of(family_of(term.op), OpFamily::integer, OpFamily::logic));
    }

    bool take_apart(TermId id, LoopId loop, Recipe& recipe, Lanes& pending) const {
        const Term& term = terms_[id];
        recipe.shape.insert(recipe.shape.end(),
                            {static_cast<int>(term.op), term.type.bits, term.type.is_float ? 1 : 0});
        if (const auto known = applications_.find(id);
            known != applications_.end() && term.op != Op::constant) {
            std::ranges::copy(known->second.function, std::back_inserter(recipe.shape));
            std::ranges::copy(known->second.arguments, std::back_inserter(pending));
            const bool spans_barriers = has_barrier_in_loop_ && loop != no_loop && term.loop != no_loop;
            return !own_.contains(id) && !(changing_.contains(id) && spans_barriers);
        }
        recipe.shape.push_back(term.value);
        pending.insert(pending.end(), term.operands.begin(), term.operands.end());
        if (term.op == Op::exit) pending.push_back(terms_.loops[term.value].again);
        if (const LoopVariable* variable = terms_.variable_of(id))
            pending.insert(pending.end(), {variable->first, variable->next});
        return family_of(term.op) != OpFamily::data || term.op == Op::loop_variable;
    }

    const Terms& terms_;
    const Dependence::Marks& kept_;
    std::map<TermId, DataFlow::Application> applications_;  // with the loads
    std::set<TermId> own_;                                  // loads whose value may differ at one address
    std::set<TermId> changing_;                             // loads whose value may differ after a barrier
    Lanes groups_;
    bool has_barrier_in_loop_ = false;
};

}  // namespace

void describe_stored_values(Builder& build, const DataFlow& flow, const Dependence::Marks& kept,
                            Summary& summary) {
    if (summary.is_own || !summary.unmodelled.empty()) return;
    const RecipeFinder finder(build, flow, kept, summary);
    std::map<std::vector<std::int64_t>, int> shapes;
    for (std::size_t i = 0; i < flow.transferred.size(); ++i) {
        MemoryAccess& access = summary.memory_accesses[i];
        const Lanes& value = flow.transferred[i];
        if (!access.writes || access.kind != MemoryAccess::plain || value.empty() ||
            summary.objects[access.object].space == Space::private_memory)
            continue;
        if (std::optional<Recipe> recipe = finder.recipe_of(value, access.site.loop))
            access.stored = {shapes.try_emplace(recipe->shape, shapes.size()).first->second,
                             std::move(recipe->keys), summary.terms[access.bytes].value <= access.alignment};
    }
}

}  // namespace pixvet
