#include "compiler/solver/solve.hpp"

#include <z3++.h>

#include <algorithm>

namespace pixvet {
namespace {

// In Z3's resource units, of which it uses some millions a second. Its `timeout` can deadlock in 4.8.12.
constexpr unsigned steps_per_formula = 2'500'000;
constexpr int most_give_ups = 3;

/// A formula over bit-vectors. What comes from floats or from data is a free value within its range.
class Encoding {
public:
    Encoding(z3::context& context, const Formula& formula)
        : context_(context), solver_(context, "QF_BV"), formula_(formula) {
        for (TermId id = 0; id < std::ssize(formula.terms); ++id) values_.push_back(encode(id));
        solver_.add(values_[formula.goal]);
    }

    Solution solve(unsigned steps) {
        solver_.set("rlimit", steps);
        const z3::check_result result = solver_.check();
        if (result != z3::sat) return {.impossible = result == z3::unsat};
        const z3::model model = solver_.get_model();
        std::array<Extent, 2> items{};
        for (TermId id = 0; id < std::ssize(values_); ++id)
            if (const Term& term = formula_.terms[id]; term.op == Op::work_item)
                items[term.value / second_item][term.value % second_item] =
                    model.eval(values_[id], true).get_numeral_int64();
        return {.item = items[0], .other = items[1]};
    }

private:
    z3::expr number(std::int64_t value, Type type) { return context_.bv_val(value, type.bits); }

    z3::expr any(TermId id) {
        const Type type = formula_.terms[id].type;
        const z3::symbol name = context_.int_symbol(id);
        return context_.constant(name, type == bool1 ? context_.bool_sort() : context_.bv_sort(type.bits));
    }

    z3::expr within_range(TermId id) {
        const Type type = formula_.terms[id].type;
        const Range& range = formula_.ranges[id];
        if (type == bool1) return range.single() ? context_.bool_val(range.is_true()) : any(id);
        if (range.single()) return number(range.lo, type);
        z3::expr value = any(id);
        solver_.add(number(range.lo, type) <= value && value <= number(range.hi, type));
        if (range.zeros > 0) solver_.add(value.extract(std::min<int>(range.zeros, type.bits) - 1, 0) == 0);
        return value;
    }

    z3::expr encode(TermId id) {
        const Term& term = formula_.terms[id];
        if (term.type.is_float) return context_.bool_val(false);  // never used
        if (!is_any_of(family_of(term.op), OpFamily::loop, OpFamily::integer, OpFamily::logic))
            return within_range(id);
        const auto operand = [&](int i) {
            return values_[term.operands[term.operands[i] == no_term ? 0 : i]];
        };
        z3::expr a = operand(0);
        const z3::expr b = operand(1);
        const auto unless = [&](const z3::expr& is_undefined, const z3::expr& value) {
            return z3::ite(is_undefined, any(id), value);
        };
        const auto overflows = [&] {
            return b == 0 || (b == -1 && a == number(Range::all(term.type).lo, term.type));
        };
        const int growth = term.type.bits - term.operand_type.bits;
        switch (term.op) {
            case Op::add: return a + b;
            case Op::sub: return a - b;
            case Op::mul: return a * b;
            case Op::sdiv: return unless(overflows(), a / b);
            case Op::srem: return unless(overflows(), z3::srem(a, b));
            case Op::udiv: return unless(b == 0, z3::udiv(a, b));
            case Op::urem: return unless(b == 0, z3::urem(a, b));
            case Op::shl: return unless(z3::uge(b, term.type.bits), z3::shl(a, b));
            case Op::lshr: return unless(z3::uge(b, term.type.bits), z3::lshr(a, b));
            case Op::ashr: return unless(z3::uge(b, term.type.bits), z3::ashr(a, b));
            case Op::bit_and: return a & b;
            case Op::bit_or: return a | b;
            case Op::bit_xor: return a ^ b;
            case Op::smin: return z3::ite(a < b, a, b);
            case Op::smax: return z3::ite(a < b, b, a);
            case Op::umin: return z3::ite(z3::ult(a, b), a, b);
            case Op::umax: return z3::ite(z3::ult(a, b), b, a);
            case Op::sext: return z3::sext(a, growth);
            case Op::zext: return z3::zext(a, growth);
            case Op::trunc: return a.extract(term.type.bits - 1, 0);
            case Op::eq: return a == b;
            case Op::slt: return a < b;
            case Op::ult: return z3::ult(a, b);
            case Op::add_overflows: return z3::sext(a, 1) + z3::sext(b, 1) != z3::sext(a + b, 1);
            case Op::sub_overflows: return z3::sext(a, 1) - z3::sext(b, 1) != z3::sext(a - b, 1);
            case Op::mul_overflows: {
                const unsigned bits = term.operand_type.bits;
                const z3::expr exact = z3::sext(a, bits) * z3::sext(b, bits);
                return exact != z3::sext(exact.extract(bits - 1, 0), bits);
            }
            case Op::negation: return !a;
            case Op::conjunction: return a && b;
            case Op::disjunction: return a || b;
            case Op::select: return z3::ite(a, b, operand(2));
            case Op::exit:
            case Op::holds: return a;
            default: return any(id);
        }
    }

    z3::context& context_;
    z3::solver solver_;
    const Formula& formula_;
    std::vector<z3::expr> values_;
};

/// Whether it multiplies or divides a variable by one that comes from an input that is not given. Bit-vectors
/// seldom decide that, and algebra has been tried.
bool has_open_product(const Formula& formula) {
    std::vector<bool> is_open;
    for (const Term& term : formula.terms) {
        const auto [a, b, c] = term.operands;
        const auto varies = [&](TermId id) { return !formula.ranges[id].single(); };
        const auto of = [&](TermId id) { return id != no_term && is_open[id]; };
        const bool is_product = is_any_of(term.op, Op::mul, Op::sdiv, Op::udiv, Op::srem, Op::urem);
        if (is_product && varies(a) && varies(b) && (of(a) || of(b))) return true;
        is_open.push_back(term.type != bool1 && varies(std::ssize(is_open)) &&
                          (term.op == Op::input || of(a) || of(b) || of(c)));
    }
    return false;
}

}  // namespace

std::vector<Solution> solve(const std::vector<Formula>& formulas) {
    z3::context context;
    std::vector<Solution> solutions;
    int give_ups = 0;
    for (const Formula& formula : formulas) {
        // A kernel that is too hard in a few places is likely to be so in many.
        const unsigned steps = give_ups < most_give_ups && !has_open_product(formula)
                                   ? steps_per_formula
                                   : steps_per_formula / 30;
        solutions.push_back(Encoding(context, formula).solve(steps));
        if (!solutions.back().impossible && !solutions.back().item) ++give_ups;
    }
    return solutions;
}

}  // namespace pixvet
