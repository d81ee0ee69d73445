#include "check/races/injectivity.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "check/proof/narrow.hpp"

namespace pixvet {
namespace {

Slice addresses_of(const RaceScene& scene) {
    std::vector<TermId> roots(scene.group.group_id.begin(), scene.group.group_id.end());
    roots.insert(roots.end(), scene.group.item.begin(), scene.group.item.end());
    for (const MemoryAccess& access : scene.accesses) {
        roots.insert(roots.end(), {access.site.reach, access.offset, access.bytes, access.ticket});
        roots.insert(roots.end(), access.stored.keys.begin(), access.stored.keys.end());
    }
    return slice(scene.prover.terms(), roots, Loops::ending);
}

/// The term, and those of which it is the least or the greatest.
std::vector<TermId> with_parts(const Terms& terms, TermId id, Op extreme) {
    std::vector parts{id};
    for (std::size_t i = 0; i < parts.size() && i < 8; ++i)
        if (const Term& term = terms[parts[i]]; term.op == extreme)
            parts.insert(parts.end(), {term.operands[0], term.operands[1]});
    return parts;
}

/// How many steps a loop's variable can have taken. A test such as `i < first + 8` tells more than its range.
Wide most_steps(const Terms& terms, std::span<const Range> ranges, const LoopVariable& variable, Wide step) {
    const Wide direction = step > 0 ? 1 : -1;
    Linear advance{0, {{variable.term, direction}}};
    advance.add(linear_form(terms, ranges, variable.first), -direction);
    Wide most = greatest(advance, ranges);
    for (TermId id = variable.term; id < terms.size(); ++id) {
        const Term& test = terms[id];
        if (!is_any_of(test.op, Op::slt, Op::ult) || test.loop != terms[variable.term].loop ||
            !ranges[id].single())
            continue;
        const bool holds = ranges[id].is_true();
        const TermId lesser = test.operands[holds ? 0 : 1];
        const TermId greater = test.operands[holds ? 1 : 0];
        if (test.op == Op::ult && (ranges[lesser].lo < 0 || ranges[greater].lo < 0)) continue;
        for (const TermId low : with_parts(terms, lesser, Op::smax)) {
            for (const TermId high : with_parts(terms, greater, Op::smin)) {
                // The advance is at most itself plus what cannot be negative.
                Linear bound = advance;
                bound.add(linear_form(terms, ranges, high), 1);
                bound.add(linear_form(terms, ranges, low), -1);
                most = std::min(most, greatest(bound, ranges) - (holds ? 1 : 0));
            }
        }
    }
    return std::max<Wide>(most, 0) / (step * direction);
}

}  // namespace

/// Supposes that two work-items meet, and finds the terms that are then equal for the two.
class Injectivity::Meeting {
public:
    using Sides = std::array<std::span<const Range>, 2>;

    /// For `keeps_bounded`, see linear_form().
    Meeting(Injectivity& proof, Sides ranges, bool keeps_bounded)
        : proof_(proof), terms_(proof.program_.terms), ranges_(ranges), keeps_bounded_(keeps_bounded) {}

    /// Supposes that the first work-item's `a` less the second's `b` is within `difference`, once `more` is
    /// added. Returns whether that is possible.
    bool suppose(TermId a, TermId b, Bounds difference, std::optional<Summand> more = {}) {
        std::vector<Summand> summands;
        std::vector<std::array<TermId, 2>> meanings;  // of each: the terms whose difference it is
        const Linear first = linear_form(terms_, ranges_[0], a, keeps_bounded_);
        Linear second = linear_form(terms_, ranges_[1], b, keeps_bounded_);
        for (const auto& [term, factor] : first.factors) {
            const auto twin =
                std::ranges::find(second.factors, std::pair(stand_in(term), factor),
                                  [&](auto other) { return std::pair(stand_in(other.first), other.second); });
            const Bounds own = bounds(0, term);
            if (twin == second.factors.end()) {
                summands.push_back({factor, own});
                meanings.push_back({term, no_term});
                continue;
            }
            const Bounds other = bounds(1, twin->first);
            if (term != twin->first || !is_equal(term)) {
                // The difference is counted in the power of two that divides both.
                const Wide unit = Wide{1} << std::min(ranges_[0][term].zeros, ranges_[1][twin->first].zeros);
                summands.push_back(
                    {factor * unit,
                     {divide_up(own.lo - other.hi, unit), divide_down(own.hi - other.lo, unit)}});
                meanings.push_back({term, twin->first});
            }
            second.factors.erase(twin);
        }
        for (const auto& [term, factor] : second.factors) {
            summands.push_back({-factor, bounds(1, term)});
            meanings.push_back({no_term, term});
        }
        if (more) summands.push_back(*more);
        const Wide constant = first.constant - second.constant;
        if (!narrow_sum(summands, {difference.lo - constant, difference.hi - constant})) return false;
        for (std::size_t i = 0; i < meanings.size(); ++i) learn(meanings[i], summands[i].value);
        return true;
    }

    /// Draws all conclusions from the terms that are equal. Returns whether they are possible.
    bool conclude() {
        while (true) {
            for (const auto [quotient, remainder] : proof_.divisions_)
                if (is_equal(quotient) && is_equal(remainder)) add_equal(terms_[remainder].operands[0]);
            if (pending_.empty()) return true;
            for (const TermId term : std::exchange(pending_, {}))
                if (!follow(term)) return false;
        }
    }

    bool is_equal(TermId id, int depth = 12) const {
        if (id == no_term || proof_.is_uniform_[id] || equal_.contains(id)) return true;
        const Term& term = terms_[id];
        if (!term.type.is_float) {
            const Bounds a = bounds(0, id);
            const Bounds b = bounds(1, id);
            if (a.lo == b.hi && a.hi == b.lo) return true;
        }
        return depth > 0 && is_function(term) && std::ranges::all_of(term.operands, [&](TermId operand) {
                   return is_equal(operand, depth - 1);
               });
    }

    bool has_one_ticket() const { return has_one_ticket_; }

private:
    TermId stand_in(TermId term) const {
        const auto ticket = proof_.tickets_.find(term);
        return ticket == proof_.tickets_.end() ? term : ticket->second.first;
    }

    Bounds bounds(int side, TermId term) const {
        const auto known = learnt_[side].find(term);
        return known != learnt_[side].end() ? known->second
                                            : Bounds{ranges_[side][term].lo, ranges_[side][term].hi};
    }

    void add_equal(TermId term) {
        if (equal_.insert(term).second) pending_.push_back(term);
    }

    void learn(std::array<TermId, 2> meaning, Bounds value) {
        const auto [a, b] = meaning;
        if (a == no_term || b == no_term) {
            learnt_[a == no_term ? 1 : 0][std::max(a, b)] = value;
        } else if (const auto ticket = proof_.tickets_.find(a); ticket != proof_.tickets_.end()) {
            has_one_ticket_ =
                has_one_ticket_ || (-value.lo < ticket->second.step && value.hi < ticket->second.step);
        } else if (value.lo == 0 && value.hi == 0) {
            add_equal(a);
        }
    }

    bool follow(TermId id) {
        const Term& term = terms_[id];
        const auto [a, b, unused] = term.operands;
        switch (term.op) {
            case Op::sext:
            case Op::zext: add_equal(a); break;
            case Op::add:
            case Op::sub:
            case Op::bit_xor:
                if (is_equal(a) || is_equal(b)) add_equal(is_equal(a) ? b : a);
                break;
            case Op::urem:
            case Op::srem: {
                const Range& divisor = proof_.invariants_[b];
                if (!divisor.single() || divisor.lo < 1 || ranges_[0][a].lo < 0 || ranges_[1][a].lo < 0)
                    break;
                const Wide turns = std::max(ranges_[0][a].hi, ranges_[1][a].hi) / divisor.lo;
                return suppose(a, a, {}, Summand{divisor.lo, {-turns, turns}});
            }
            case Op::udiv:
            case Op::sdiv:
            case Op::ashr: return follow_quotient(term) && suppose(id, id, {});
            case Op::loop_variable: return follow_variable(id);
            default: break;
        }
        return suppose(id, id, {});
    }

    /// The dividends are close. Their low digits may be functions of their high ones, so it takes two rounds.
    bool follow_quotient(const Term& term) {
        const TermId a = term.operands[0];
        const Range& by = proof_.invariants_[term.operands[1]];
        if (!by.single() || by.lo < 1 || (term.op == Op::ashr && by.lo > 30) || ranges_[0][a].lo < 0 ||
            ranges_[1][a].lo < 0)
            return true;
        const Wide most = (term.op == Op::ashr ? Wide{1} << by.lo : by.lo) - 1;
        for (int round = 0; round < 2; ++round)
            if (!suppose(a, a, {-most, most})) return false;
        return true;
    }

    /// How many iterations of its loop a work-item can have finished, by any of the loop's counters.
    Wide most_iterations(int side, const Loop& loop) const {
        Wide most = Wide{1} << 64;
        for (const LoopVariable& counter : loop.variables)
            if (const Wide step = proof_.step_of(counter, loop); step != 0)
                most = std::min(most, most_steps(terms_, ranges_[side], counter, step));
        return most;
    }

    /// A variable is its first value and so many steps.
    bool follow_variable(TermId id) {
        const Loop& loop = terms_.loops[terms_[id].loop];
        const LoopVariable& variable = *terms_.variable_of(id);
        const Bounds iterations{-most_iterations(1, loop), most_iterations(0, loop)};
        Wide step = proof_.step_of(variable, loop);
        // A variable that no test bounds cannot wrap either, if the loop ends soon enough.
        const Term& next = terms_[variable.next];
        if (step == 0 && next.op == Op::add && std::ranges::count(next.operands, id) == 1) {
            const Range& by = proof_.invariants_[next.operands[next.operands[0] == id ? 1 : 0]];
            const Wide most = std::max(-iterations.lo, iterations.hi);
            const Range all = Range::all(next.type);
            const auto fits = [&](std::span<const Range> side) {
                const Range& first = side[variable.first];
                return first.lo + most * by.lo >= all.lo && first.hi + most * by.lo <= all.hi;
            };
            if (by.single() && most <= Range::all(int32).hi && std::ranges::all_of(ranges_, fits))
                step = by.lo;
        }
        return step == 0 || suppose(variable.first, variable.first, {}, Summand{step, iterations});
    }

    Injectivity& proof_;
    const Terms& terms_;
    Sides ranges_;
    bool keeps_bounded_;
    std::array<std::map<TermId, Bounds>, 2> learnt_;
    std::set<TermId> equal_;
    std::vector<TermId> pending_;
    bool has_one_ticket_ = false;
};

Injectivity::Injectivity(const RaceScene& scene)
    : scene_(scene), program_(addresses_of(scene)), invariants_(program_.pick(scene.prover.invariants())) {
    for (const Term& term : program_.terms.list)
        is_uniform_.push_back(is_any_of(term.op, Op::constant, Op::input) ||
                              (is_function(term) && std::ranges::all_of(term.operands, [&](TermId id) {
                                   return id == no_term || is_uniform_[id];
                               })));
    for (int axis = 0; axis < 3; ++axis) has_axis_[axis] = scene.has_axis(axis);
    find_divisions();
    find_tickets();
}

void Injectivity::find_divisions() {
    const Terms& terms = program_.terms;
    std::map<std::pair<TermId, std::int64_t>, Division>
        found;  // by dividend, and by divisor or its negated id
    for (TermId id = 0; id < terms.size(); ++id) {
        const Op op = terms[id].op;
        const auto [a, b, unused] = terms[id].operands;
        if (!is_any_of(op, Op::udiv, Op::sdiv, Op::ashr, Op::urem, Op::srem)) continue;
        const Range& by = invariants_[b];
        if (!by.single() && !is_uniform_[b]) continue;
        // For a dividend that is not negative, the forms with and without sign agree.
        if (invariants_[a].lo < 0 || by.lo < 1 || (op == Op::ashr && (!by.single() || by.lo > 30))) continue;
        Division& division = found[{a, op == Op::ashr ? 1 << by.lo : by.single() ? by.lo : -b}];
        (is_any_of(op, Op::urem, Op::srem) ? division.remainder : division.quotient) = id;
    }
    for (auto [operands, division] : found) {
        // The quotient of a quotient may have been taken at once, as in i / (w * h) beside i / w % h.
        const Term& dividend = terms[operands.first];
        if (division.quotient == no_term && is_any_of(dividend.op, Op::udiv, Op::sdiv) &&
            operands.second > 0) {
            const Range& by = invariants_[dividend.operands[1]];
            const bool is_plain =
                by.single() && by.lo > 0 && Wide{by.lo} * operands.second <= Range::all(int64).hi;
            const auto whole =
                is_plain ? found.find({dividend.operands[0], by.lo * operands.second}) : found.end();
            if (whole != found.end()) division.quotient = whole->second.quotient;
        }
        if (division.quotient != no_term && division.remainder != no_term) divisions_.push_back(division);
    }
}

void Injectivity::find_tickets() {
    for (const MemoryAccess& draw : scene_.accesses) {
        if (draw.ticket == no_term || !is_uniform_[program_.find(draw.offset)]) continue;
        const MemoryAccess* first = nullptr;
        const auto keeps_count = [&](const MemoryAccess& other) {
            if (!other.writes ||
                scene_.placement(other.object).memory != scene_.placement(draw.object).memory)
                return true;
            if (other.object != draw.object) return false;
            if (other.offset != draw.offset) {
                const Range& place = scene_.prover.range(other.offset);
                const Range& own = scene_.prover.range(draw.offset);
                return Wide{place.hi} + scene_.prover.range(other.bytes).hi <= own.lo ||
                       Wide{own.hi} + scene_.prover.range(draw.bytes).hi <= place.lo;
            }
            if (first == nullptr) first = &other;
            return other.ticket != no_term && other.step == draw.step && other.bytes == draw.bytes;
        };
        if (std::ranges::all_of(scene_.accesses, keeps_count))
            tickets_[program_.find(draw.ticket)] = {program_.find(first->ticket), draw.step};
    }
}

const std::vector<Range>& Injectivity::ranges_under(TermId condition, TermId other) {
    if (const auto known = narrowed_.find({condition, other}); known != narrowed_.end()) return known->second;
    if (budget_.exhausted()) return invariants_;
    std::vector<Range>& ranges = narrowed_[{condition, other}] = invariants_;
    for (const TermId one : {condition, other})
        if (one != no_term && !ranges.empty() && !assume(program_.terms, one, ranges, budget_))
            ranges.clear();
    return ranges;
}

Wide Injectivity::step_of(const LoopVariable& variable, const Loop& loop) {
    const Type type = program_.terms[variable.term].type;
    if (type.is_float || type == bool1) return 0;
    const std::vector<Range>& going_on = ranges_under(loop.entered, loop.again);
    // A loop that never goes on keeps its first values, as if its step were beyond any difference.
    if (going_on.empty()) return Wide{1} << 65;
    const Linear next = linear_form(program_.terms, going_on, variable.next);
    if (going_on[variable.term].single())
        return next.factors.empty() ? next.constant - going_on[variable.term].lo : 0;
    return next.factors == std::map<TermId, Wide>{{variable.term, 1}} ? next.constant : 0;
}

Injectivity::Result Injectivity::judge(const AccessPair& pair) {
    const Result flat = judge(pair, false);
    const Result bounded = flat == apart ? apart : judge(pair, true);
    return bounded == open ? flat : bounded;
}

Injectivity::Result Injectivity::judge(const AccessPair& pair, bool keeps_bounded) {
    const auto own = [&](TermId whole) { return program_.find(whole); };
    const std::vector<Range>& first = ranges_under(own(pair.earlier->site.reach));
    const std::vector<Range>& second = ranges_under(own(pair.later->site.reach));
    if (first.empty() || second.empty()) return apart;
    Meeting meeting(*this, {first, second}, keeps_bounded);
    const Bounds overlap{Wide{pair.shift} - first[own(pair.earlier->bytes)].hi + 1,
                         Wide{pair.shift} + second[own(pair.later->bytes)].hi - 1};
    if (!meeting.suppose(own(pair.earlier->offset), own(pair.later->offset), overlap) ||
        !meeting.conclude() || meeting.has_one_ticket())
        return apart;

    bool is_one_owner = true;
    for (int axis = 0; axis < 3; ++axis) {
        const TermId group = own(scene_.group.group_id[axis]);
        const TermId owner = pair.is_ordered_in_group ? group : own(scene_.group.item[axis]);
        is_one_owner = is_one_owner && (!has_axis_[axis] || meeting.is_equal(owner));
    }
    if (is_one_owner) return apart;
    const auto is_equal = [&](TermId key) { return meeting.is_equal(own(key)); };
    return pair.stores_alike() && std::ranges::all_of(pair.earlier->stored.keys, is_equal) ? same_value
                                                                                           : open;
}

}  // namespace pixvet
