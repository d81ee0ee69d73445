#include "check/races/linear.hpp"

#include <algorithm>

namespace pixvet {
namespace {

class Lineariser {
public:
    /// With a `root`, any other term stays whole if its range tells more than its parts.
    Lineariser(const Terms& terms, std::span<const Range> ranges, TermId root)
        : terms_(terms), ranges_(ranges), root_(root) {}

    Linear form(TermId id) {
        if (ranges_[id].single()) return {ranges_[id].lo};
        if (const auto known = forms_.find(id); known != forms_.end()) return known->second;
        constexpr std::size_t most_terms = 500;
        forms_[id] = {0, {{id, 1}}};
        std::optional<Linear> parts = forms_.size() < most_terms ? taken_apart(terms_[id]) : std::nullopt;
        if (parts && (root_ == no_term || id == root_ || greatest(*parts, ranges_) <= ranges_[id].hi))
            forms_[id] = std::move(*parts);
        return forms_[id];
    }

private:
    bool never(Op overflow, const Term& term) const {
        const Term test{.op = overflow, .type = bool1, .operand_type = term.type};
        return evaluate_integer(test, ranges_[term.operands[0]], ranges_[term.operands[1]]).is_false();
    }

    Linear sum(TermId a, TermId b, Wide times) {
        Linear total = a == no_term ? Linear{} : form(a);
        total.add(form(b), times);
        return total;
    }

    /// Whether all bits of `low` lie below those of `high`.
    bool fits_below(TermId low, TermId high) const {
        return ranges_[low].lo >= 0 && ranges_[low].hi >> ranges_[high].zeros == 0;
    }

    std::optional<Linear> taken_apart(const Term& term) {
        const auto [a, b, c] = term.operands;
        const auto only_if = [](bool holds, const auto& make) {
            return holds ? std::optional<Linear>(make()) : std::nullopt;
        };
        const auto same_as = [&](bool holds, TermId other) {
            return only_if(holds, [&] { return form(other); });
        };
        const auto plus = [&](bool holds, Wide times) {
            return only_if(holds, [&] { return sum(term.operands[0], term.operands[1], times); });
        };
        switch (term.op) {
            case Op::add: return plus(never(Op::add_overflows, term), 1);
            case Op::sub: return plus(never(Op::sub_overflows, term), -1);
            case Op::bit_or: return plus(fits_below(a, b) || fits_below(b, a), 1);
            case Op::mul: {
                const TermId factor = ranges_[a].single() ? a : b;
                const TermId other = factor == a ? b : a;
                return only_if(ranges_[factor].single() && never(Op::mul_overflows, term),
                               [&] { return sum(no_term, other, ranges_[factor].lo); });
            }
            case Op::sext: return form(a);
            case Op::zext: return same_as(ranges_[a].lo >= 0, a);
            case Op::trunc: return same_as(meet(ranges_[a], Range::all(term.type)) == ranges_[a], a);
            case Op::select: return same_as(ranges_[a].single(), ranges_[a].is_true() ? b : c);
            case Op::smin:
            case Op::smax: {
                const bool is_first_below = ranges_[a].hi <= ranges_[b].lo;
                return same_as(is_first_below || ranges_[b].hi <= ranges_[a].lo,
                               is_first_below == (term.op == Op::smin) ? a : b);
            }
            default: return std::nullopt;
        }
    }

    const Terms& terms_;
    std::span<const Range> ranges_;
    TermId root_;
    std::map<TermId, Linear> forms_;
};

Bounds times(Wide factor, Bounds value) {
    const auto [lo, hi] = std::minmax({factor * value.lo, factor * value.hi});
    return {lo, hi};
}

}  // namespace

void Linear::add(const Linear& other, Wide times) {
    constant += times * other.constant;
    for (const auto& [term, factor] : other.factors) {
        factors[term] += times * factor;
        if (factors[term] == 0) factors.erase(term);
    }
}

Linear linear_form(const Terms& terms, std::span<const Range> ranges, TermId term, bool keeps_bounded) {
    return Lineariser(terms, ranges, keeps_bounded ? term : no_term).form(term);
}

Wide greatest(const Linear& sum, std::span<const Range> ranges) {
    Wide most = sum.constant;
    for (const auto& [term, factor] : sum.factors)
        most += times(factor, {ranges[term].lo, ranges[term].hi}).hi;
    return most;
}

bool narrow_sum(std::span<Summand> summands, Bounds total) {
    constexpr int most_rounds = 8;
    for (int round = 0; round < most_rounds; ++round) {
        Bounds all;
        for (const Summand& summand : summands) {
            const Bounds own = times(summand.factor, summand.value);
            all = {all.lo + own.lo, all.hi + own.hi};
        }
        if (all.lo > total.hi || all.hi < total.lo) return false;
        bool changed = false;
        for (auto& [factor, value] : summands) {
            const Bounds own = times(factor, value);
            const Bounds left{total.lo - (all.hi - own.hi), total.hi - (all.lo - own.lo)};
            const Bounds narrower{std::max(value.lo, divide_up(factor > 0 ? left.lo : left.hi, factor)),
                                  std::min(value.hi, divide_down(factor > 0 ? left.hi : left.lo, factor))};
            if (narrower.lo > narrower.hi) return false;
            changed = changed || narrower.lo != value.lo || narrower.hi != value.hi;
            value = narrower;
        }
        if (!changed) break;
    }
    return true;
}

}  // namespace pixvet
