// An address is taken as a number whose digits have polynomials for weights. If two addresses are equal and
// each digit stays below the next weight, the digits are equal, and they lead back to the ids.

#include "check/symbolic/overlap.hpp"

#include <algorithm>
#include <utility>

#include "check/assumptions.hpp"
#include "check/groups/touches.hpp"
#include "check/symbolic/example.hpp"

namespace pixvet {
namespace {

/// Supposes that two work-items touch one byte.
class Collision {
public:
    /// They agree on the atoms that are `shared` at least so widely.
    Collision(Algebra& algebra, const RaceScene& scene, const MemoryAccess& one, const MemoryAccess& other,
              Sharing shared)
        : algebra_(algebra),
          atoms_(algebra.atoms()),
          scene_(scene),
          accesses_{&one, &other},
          paths_{&algebra.path(one.site.reach), &algebra.path(other.site.reach)},
          shared_(shared) {}

    void suppose_one_group() {
        is_in_one_group_ = true;
        for (int axis = 0; axis < 3; ++axis)
            for (const AtomId id : of_group(Atom::quotient, axis).atoms()) equal_.insert(id);
    }

    /// What makes them one work-item, or else of one group if that is enough.
    std::optional<Needs> refute(bool is_group_enough) {
        if (paths_[0]->is_impossible() || paths_[1]->is_impossible()) return Needs{};
        std::array<Polynomial, 2> offsets;
        std::array<Wide, 2> bytes{};
        for (const int side : {0, 1}) {
            const Range& size = paths_[side]->range(accesses_[side]->bytes);
            if (!size.single()) return std::nullopt;
            const Form offset = paths_[side]->as_signed(accesses_[side]->offset);
            needs_.insert(offset.needs.begin(), offset.needs.end());
            offsets[side] = offset.value;
            bytes[side] = size.lo;
        }
        for (std::size_t known = equal_.size() + 1; std::exchange(known, equal_.size()) != equal_.size();)
            if (!suppose(offsets, {1 - bytes[0], bytes[1] - 1}, 0) || !join_divisions() ||
                have_one_owner(is_group_enough))
                return needs_;
        return store_alike() || limit_the_range() ? std::optional(needs_) : std::nullopt;
    }

private:
    using Pair = std::array<Polynomial, 2>;

    Polynomial of_group(Atom::Kind kind, int axis) {
        if (algebra_.local_size(axis) == 1) return kind == Atom::quotient ? algebra_.item(axis) : 0;
        return atoms_.derive(kind, algebra_.item(axis), algebra_.local_size(axis));
    }

    bool is_equal(AtomId id) const {
        const Atom& atom = atoms_[id];
        return id == no_atom || atom.sharing() <= shared_ || equal_.contains(id) ||
               (atom.is_derived() && is_equal(atom.a) && is_equal(atom.b));
    }

    bool is_equal(const Polynomial& value) const {
        return std::ranges::all_of(value.atoms(), [&](AtomId id) { return is_equal(id); });
    }

    /// Also if a test pins it, as in `if (get_local_id(0) == 0)`.
    bool agree_on(const Polynomial& value) {
        return is_equal(value) ||
               (is_below({value, value}, 0, false) && is_below({-value, -value}, 0, false));
    }

    bool agree_on_axis(int axis, bool is_group_enough) {
        return !scene_.has_axis(axis) || agree_on(algebra_.item(axis)) ||
               (agree_on(of_group(Atom::quotient, axis)) &&
                (is_group_enough || agree_on(of_group(Atom::remainder, axis))));
    }

    bool have_one_owner(bool is_group_enough) {
        return agree_on_axis(0, is_group_enough) && agree_on_axis(1, is_group_enough) &&
               agree_on_axis(2, is_group_enough);
    }

    bool store_alike() {
        const auto is_key_equal = [&](TermId key) {
            if (algebra_.terms()[key].type.is_float || algebra_.terms()[key].type == bool1) return false;
            const Form first = paths_[0]->form(key);
            const Form second = paths_[1]->form(key);
            needs_.merge(first.to({}, second.needs).needs);
            return first.value == second.value && is_equal(first.value);
        };
        return AccessPair{accesses_[0], accesses_[1]}.stores_alike() &&
               std::ranges::all_of(accesses_[0]->stored.keys, is_key_equal);
    }

    /// A kernel that never looks at its group's id on an axis is meant for one group there. One that never
    /// looks at its local id on an axis, but does on another, is meant for groups that are flat.
    bool limit_the_range() {
        const auto has_local_id = [&](int axis) {
            return std::ranges::any_of(algebra_.terms().list, [&](const Term& term) {
                return term.op == Op::urem && term.operands[0] == scene_.group.item[axis] &&
                       term.operands[1] == scene_.group.size[axis];
            });
        };
        for (int axis = 0; axis < 3; ++axis) {
            if (agree_on_axis(axis, false)) continue;
            const Polynomial group = algebra_.local_size(axis);
            if (is_in_one_group_) {
                if (has_local_id(axis) || group.is_constant() ||
                    !(has_local_id(0) || has_local_id(1) || has_local_id(2)))
                    return false;
                atoms_.note_flat_axis(group.sole_atom());
                if (!paths_[0]->proves(1 - group)) needs_.insert({1 - group});
                continue;
            }
            if (id_use(scene_.summary, axis) != IdUse::local_only ||
                !agree_on(of_group(Atom::remainder, axis)))
                return false;
            const std::optional<Needs> needs = paths_[0]->require(group - algebra_.global_size(axis));
            if (!needs) return false;
            needs_.insert(needs->begin(), needs->end());
        }
        return true;
    }

    /// A quotient and its remainder give their dividend. Returns whether that is possible.
    bool join_divisions() {
        for (const AtomId id : std::set(equal_)) {
            const Atom& atom = atoms_[id];
            if (atom.kind == Atom::remainder && is_equal(atom.b) && !is_equal(atom.a) &&
                is_equal(atoms_.derive(Atom::quotient, atom.a, atom.b)) && !suppose({atom.a, atom.a}, {}, 0))
                return false;
        }
        return true;
    }

    /// Whether the first less the second is at most `limit`.
    bool is_below(const Pair& values, const Polynomial& limit, bool may_need, Needs* needs = nullptr) {
        const std::optional<Form> high = paths_[0]->upper_bound(values[0], shared_);
        const std::optional<Form> low = high ? paths_[1]->lower_bound(values[1], shared_) : std::nullopt;
        if (!low) return false;
        const Form gap = high->to(limit - high->value + low->value, low->needs);
        std::optional<Needs> more;
        if (paths_[0]->proves(gap.value) || paths_[1]->proves(gap.value))
            more.emplace();
        else if (may_need)
            more = paths_[0]->require(gap.value);
        if (!more) return false;
        (needs != nullptr ? *needs : needs_).merge(gap.to({}, *more).needs);
        return true;
    }

    /// The factors of the atoms that may differ, with those of later axes and loops first.
    std::vector<Polynomial> weights_in(const Pair& values) {
        std::vector<std::pair<Atom::Rank, Polynomial>> found;
        for (const Polynomial& value : values) {
            for (const AtomId id : value.atoms()) {
                Polynomial weight = value.divided_by(Polynomial::of(id)).quotient;
                if (is_equal(id) || atoms_.sharing(weight) > shared_) continue;
                if (const Signs signs = signs_of(atoms_, weight); signs.negative > signs.positive)
                    weight = -weight;
                found.emplace_back(atoms_[id].rank, weight);
            }
        }
        std::ranges::sort(found, std::greater());
        std::vector<Polynomial> weights;
        for (const auto& [rank, weight] : found)
            if (std::ranges::count(weights, weight) == 0) weights.push_back(weight);
        const auto degree = [](const Polynomial& weight) {
            std::ptrdiff_t most = 0;
            for (const auto& part : weight.parts())
                most = std::max(most, std::ssize(part.atoms) - std::ranges::count(part.atoms, no_atom));
            return std::pair(most, weight.is_constant() ? weight.constant() : 0);
        };
        std::ranges::stable_sort(weights, std::greater(), degree);
        return weights;
    }

    /// Supposes that the first less the second is within `gap`. Returns whether that is possible.
    bool suppose(Pair values, Bounds gap, int depth) {
        constexpr int deepest = 6;
        std::vector<Polynomial::Part> parts;
        std::ranges::set_intersection(values[0].parts(), values[1].parts(), std::back_inserter(parts));
        std::erase_if(parts, [&](const Polynomial::Part& part) { return !is_equal(Polynomial({part})); });
        for (Polynomial& value : values) value = value - Polynomial(parts);

        if (values[0] != values[1] &&
            (is_below(values, gap.lo - 1, false) || is_below({-values[0], -values[1]}, -gap.hi - 1, false)))
            return false;
        for (const int sign : {1, -1})
            if (const AtomId id = (values[0] * sign).sole_atom(); id != no_atom && values[0] == values[1]) {
                if (gap.lo == 0 && gap.hi == 0) equal_.insert(id);
                return true;
            }
        if (depth == deepest) return true;
        const std::vector<Polynomial> weights = weights_in(values);
        for (const bool may_need : {false, true}) {
            for (const Polynomial& weight : weights) {
                if (weight == 1) continue;
                const auto [high, low] = values[0].divided_by(weight);
                const auto [other_high, other_low] = values[1].divided_by(weight);
                Needs needs;
                if (!is_below({low, other_low}, weight - 1 + gap.lo, may_need, &needs) ||
                    !is_below({-low, -other_low}, weight - 1 - gap.hi, may_need, &needs))
                    continue;
                needs_.merge(needs);
                return suppose({high, other_high}, {}, depth + 1) &&
                       suppose({low, other_low}, gap, depth + 1);
            }
        }
        // Two planes of one buffer.
        return is_in_one_group_ || values[0] == values[1] ||
               !(is_below(values, gap.lo - 1, true) || is_below({-values[0], -values[1]}, -gap.hi - 1, true));
    }

    Algebra& algebra_;
    Atoms& atoms_;
    const RaceScene& scene_;
    std::array<const MemoryAccess*, 2> accesses_;
    std::array<Path*, 2> paths_;
    Sharing shared_;
    bool is_in_one_group_ = false;
    std::set<AtomId> equal_;
    Needs needs_;
};

}  // namespace

std::optional<Needs> keep_apart(Algebra& algebra, const RaceScene& scene, const AccessPair& pair) {
    if (pair.shift != 0 || pair.has_copy()) return std::nullopt;
    return algebra.attempt([&] {
        return Collision(algebra, scene, *pair.earlier, *pair.later, Sharing::launch)
            .refute(pair.is_ordered_in_group);
    });
}

std::optional<Needs> keep_apart_in_groups(Algebra& algebra, const RaceScene& scene) {
    const Summary& summary = scene.summary;
    if (std::ranges::any_of(summary.group_calls,
                            [](const GroupCall& call) { return call.kind != GroupCall::barrier; }))
        return std::nullopt;
    Needs all;
    const std::vector<MemoryAccess>& accesses = summary.memory_accesses;
    for (auto later = accesses.begin(); later != accesses.end(); ++later) {
        if (summary.objects[later->object].space != Space::local) continue;
        for (const MemoryAccess& earlier : std::span(accesses.begin(), later + 1)) {
            if (earlier.object != later->object || !conflict(earlier, *later)) continue;
            const BarrierOrder order =
                barrier_order(summary, scene.prover.invariants(), earlier.site, later->site);
            if (order.within_iteration && order.across_iterations) continue;
            std::optional<Needs> needs = algebra.attempt([&] {
                const bool is_one_iteration = order.across_iterations && order.into_next_iteration;
                Collision collision(algebra, scene, earlier, *later,
                                    is_one_iteration ? Sharing::group : Sharing::launch);
                collision.suppose_one_group();
                return collision.refute(false);
            });
            if (!needs) return std::nullopt;
            all.merge(*needs);
        }
    }
    return all;
}

}  // namespace pixvet
