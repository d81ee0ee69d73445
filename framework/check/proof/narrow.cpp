#include "check/proof/narrow.hpp"

#include <algorithm>
#include <limits>

namespace pixvet {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// Draws conclusions about the operands of one term from the range of its result.
class Backward {
public:
    Backward(const Term& term, const Range& result, std::vector<Range>& ranges)
        : term_(term), result_(result), ranges_(ranges) {}

    /// False on a contradiction.
    bool run() {
        if (term_.type == bool1) {
            if (result_.lo == result_.hi) condition(result_.is_true());
        } else {
            value();
        }
        return possible_;
    }

    bool changed() const { return changed_; }

private:
    Range operand(int i) const { return ranges_[term_.operands[i]]; }

    void restrict(int i, const Range& to) {
        Range& range = ranges_[term_.operands[i]];
        const Range narrower = meet(range, to);
        if (narrower.empty()) {
            possible_ = false;
            return;
        }
        changed_ = changed_ || narrower.lo != range.lo || narrower.hi != range.hi ||
                   narrower.low != range.low || narrower.high != range.high || narrower.nan != range.nan;
        range = narrower;
    }

    void restrict_wrapping(int i, Wide lo, Wide hi) {
        restrict(i, meet_wrapping(operand(i), lo, hi, term_.operand_type));
    }

    void restrict_exactly(int i, Wide lo, Wide hi) {
        restrict_wrapping(i, std::max<Wide>(lo, operand(i).lo), std::min<Wide>(hi, operand(i).hi));
    }

    Bounds without_sign(const Range& range) const { return unsigned_bounds(range, term_.operand_type); }

    /// Operand `i` is at least `gap` below the other.
    void order(int i, int gap, bool is_signed) {
        const int j = 1 - i;
        if (is_signed) {
            restrict_exactly(i, operand(i).lo, Wide{operand(j).hi} - gap);
            restrict_exactly(j, Wide{operand(i).lo} + gap, operand(j).hi);
        } else {
            restrict_wrapping(i, 0, without_sign(operand(j)).hi - gap);
            restrict_wrapping(j, without_sign(operand(i)).lo + gap, without_sign(operand(j)).hi);
        }
    }

    void differ(int i) {
        const Range a = operand(i);
        const Range b = operand(1 - i);
        if (b.single()) restrict_exactly(i, Wide{a.lo} + (a.lo == b.lo), Wide{a.hi} - (a.hi == b.lo));
    }

    /// Operand `i` is below the other, or equal unless `strict`, or one is NaN if `or_nan`.
    void order_floats(int i, bool strict, bool or_nan) {
        const Range a = operand(i);
        const Range b = operand(1 - i);
        const auto step = [&](double x, double towards) {
            return strict ? next_float(x, towards, term_.operand_type) : x;
        };
        if (term_.operand_type.bits < 32) return;
        if (!or_nan || !b.nan) restrict(i, Range::floats(-infinity, step(b.high, -infinity), or_nan));
        if (!or_nan || !a.nan) restrict(1 - i, Range::floats(step(a.low, infinity), infinity, or_nan));
    }

    void condition(bool is_true) {
        const Range same = Range::boolean(!is_true, is_true);
        switch (term_.op) {
            case Op::exit:
            case Op::holds: return restrict(0, same);
            case Op::negation: return restrict(0, Range::boolean(is_true, !is_true));
            case Op::conjunction:
            case Op::disjunction:
                for (const int i : {0, 1})
                    if (is_true == (term_.op == Op::conjunction) || meet(operand(1 - i), same).empty())
                        restrict(i, same);
                return;
            case Op::eq:
                for (const int i : {0, 1}) is_true ? restrict(i, operand(1 - i)) : differ(i);
                return;
            case Op::slt:
            case Op::ult: return order(is_true ? 0 : 1, is_true ? 1 : 0, term_.op == Op::slt);
            case Op::flt:
            case Op::fle: return order_floats(is_true ? 0 : 1, is_true == (term_.op == Op::flt), !is_true);
            case Op::feq:
                for (const int i : {0, 1})
                    if (is_true) order_floats(i, false, false);
                return;
            default: return;
        }
    }

    void product(int i) {
        const Range a = operand(i);
        const Range factor = operand(1 - i);
        if (!factor.single() || factor.lo == 0) return;
        const Range all = Range::all(term_.type);
        for (const Wide end : {Wide{a.lo} * factor.lo, Wide{a.hi} * factor.lo})
            if (end < all.lo || end > all.hi) return;
        const bool keeps_order = factor.lo > 0;
        restrict_exactly(i, divide_up(keeps_order ? result_.lo : result_.hi, factor.lo),
                         divide_down(keeps_order ? result_.hi : result_.lo, factor.lo));
    }

    void quotient() {
        const Range divisor = operand(1);
        if (!divisor.single() || divisor.lo <= 0 || (term_.op == Op::udiv && operand(0).lo < 0)) return;
        const Wide rest = divisor.lo - 1;
        restrict_exactly(0, Wide{result_.lo} * divisor.lo - (result_.lo <= 0 ? rest : 0),
                         Wide{result_.hi} * divisor.lo + (result_.hi >= 0 ? rest : 0));
    }

    /// Moves each end of the dividend inwards to the first number with a remainder in range.
    void remainder() {
        const Range a = operand(0);
        const std::int64_t n = operand(1).lo;
        if (!operand(1).single() || n <= 0 || a.lo < 0) return;
        const Wide first = Wide{a.lo} - a.lo % n + (a.lo % n > result_.hi ? n : 0) + result_.lo;
        const Wide last = Wide{a.hi} - a.hi % n - (a.hi % n < result_.lo ? n : 0) + result_.hi;
        restrict_exactly(0, first, last);
    }

    void extreme(int i) {
        const bool least = term_.op == Op::smin;
        restrict_exactly(i, least ? result_.lo : operand(i).lo, least ? operand(i).hi : result_.hi);
        if (meet(operand(1 - i), result_).empty()) restrict(i, result_);
    }

    void value() {
        switch (term_.op) {
            case Op::exit:
            case Op::sext: return restrict(0, result_);
            case Op::zext:
            case Op::trunc:
                if (term_.op == Op::zext) return restrict_wrapping(0, result_.lo, result_.hi);
                if (meet(operand(0), Range::all(term_.type)) == operand(0)) restrict(0, result_);
                return;
            case Op::add:
                for (const int i : {0, 1})
                    restrict_wrapping(i, Wide{result_.lo} - operand(1 - i).hi,
                                      Wide{result_.hi} - operand(1 - i).lo);
                return;
            case Op::sub:
                restrict_wrapping(0, Wide{result_.lo} + operand(1).lo, Wide{result_.hi} + operand(1).hi);
                return restrict_wrapping(1, Wide{operand(0).lo} - result_.hi,
                                         Wide{operand(0).hi} - result_.lo);
            case Op::mul: product(0); return product(1);
            case Op::sdiv:
            case Op::udiv: return quotient();
            case Op::srem:
            case Op::urem: return remainder();
            case Op::ashr:
                if (!operand(1).single() || operand(1).lo < 0 || operand(1).lo >= term_.type.bits) return;
                return restrict_exactly(0, result_.lo * (Wide{1} << operand(1).lo),
                                        (Wide{result_.hi} + 1) * (Wide{1} << operand(1).lo) - 1);
            case Op::smin:
            case Op::smax: extreme(0); return extreme(1);
            case Op::fabs: return restrict(0, Range::floats(-result_.high, result_.high, result_.nan));
            case Op::select:
                restrict(0, Range::boolean(!meet(operand(2), result_).empty(),
                                           !meet(operand(1), result_).empty()));
                if (operand(0).single()) restrict(operand(0).is_true() ? 1 : 2, result_);
                return;
            default: return;
        }
    }

    const Term& term_;
    Range result_;
    std::vector<Range>& ranges_;
    bool possible_ = true;
    bool changed_ = false;
};

}  // namespace

// Those in the goal's last operands come first, where a rule puts the fault itself.
TermId open_condition(const Terms& terms, TermId goal, const std::vector<Range>& ranges) {
    std::vector<bool> seen(terms.size());
    std::vector<TermId> pending{goal};
    while (!pending.empty()) {
        const TermId id = pending.back();
        pending.pop_back();
        if (id == no_term || seen[id]) continue;
        seen[id] = true;
        const Term& term = terms[id];
        const auto [a, b, c] = term.operands;
        if (term.op == Op::select) {
            if (!ranges[a].single()) return a;
            pending.insert(pending.end(), {a, ranges[a].is_true() ? b : c});
        } else if ((term.op == Op::conjunction && ranges[id].is_false()) ||
                   (term.op == Op::disjunction && ranges[id].is_true())) {
            if (!ranges[a].single() && !ranges[b].single()) return a;
            pending.push_back(ranges[a].single() && ranges[a].lo == ranges[id].lo ? a : b);
        } else {
            pending.insert(pending.end(), {a, b});
        }
    }
    return no_term;
}

bool narrow(const Terms& terms, std::vector<Range>& ranges, Budget& budget) {
    constexpr int most_rounds = 6;
    for (int round = 1;; ++round) {
        budget.spend(2 * std::int64_t{terms.size()});
        for (TermId id = 0; id < terms.size(); ++id) {
            if (terms[id].operands[0] == no_term) continue;
            ranges[id] = meet(ranges[id], terms.evaluate(id, ranges));
            if (ranges[id].empty()) return false;
        }
        if (round > most_rounds) return true;
        bool changed = false;
        for (TermId id = terms.size() - 1; id >= 0; --id) {
            if (terms[id].operands[0] == no_term) continue;
            Backward step(terms[id], ranges[id], ranges);
            if (!step.run()) return false;
            changed = changed || step.changed();
        }
        if (!changed) return true;
    }
}

bool assume(const Terms& terms, TermId condition, std::vector<Range>& ranges, Budget& budget) {
    if (ranges[condition].is_false()) return false;
    ranges[condition] = Range::boolean(false, true);
    return narrow(terms, ranges, budget);
}

bool refute_by_cases(const Terms& terms, TermId goal, const std::vector<Range>& ranges, Budget& budget) {
    const TermId open = open_condition(terms, goal, ranges);
    if (open == no_term || budget.exhausted()) return false;
    for (const bool value : {true, false}) {
        std::vector<Range> one_case = ranges;
        one_case[open] = Range::boolean(!value, value);
        if (narrow(terms, one_case, budget) && !refute_by_cases(terms, goal, one_case, budget)) return false;
    }
    return true;
}

}  // namespace pixvet
