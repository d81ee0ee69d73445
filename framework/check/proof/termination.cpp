#include "check/proof/termination.hpp"

#include <algorithm>
#include <cmath>

namespace pixvet {
namespace {

/// What each iteration adds to the variable. It has 0 if that is not known.
Range range_of_step(const Prover& prover, const LoopVariable& variable) {
    const Term& next = prover.terms()[variable.next];
    const auto [a, b, unused] = next.operands;
    if (next.op == Op::add && is_any_of(variable.term, a, b)) return prover.range(a == variable.term ? b : a);
    if (next.op != Op::sub || a != variable.term) return Range::exactly(0);
    return Range::wrapping(-Wide{prover.range(b).hi}, -Wide{prover.range(b).lo}, next.type);
}

double most_trips(const Prover& prover, const Loop& loop) {
    // A summary of an own kernel keeps nothing of a loop that has no effect.
    if (loop.entered == no_term || loop.again == no_term) return HUGE_VAL;
    if (prover.range(loop.entered).is_false()) return 0;
    if (prover.range(loop.again).is_false()) return 1;
    double least = HUGE_VAL;
    for (const LoopVariable& variable : loop.variables) {
        const Range& values = prover.range(variable.term);
        const Range step = range_of_step(prover, variable);
        const Range all = Range::all(prover.terms()[variable.term].type);
        if (values.empty() || step.empty() || step.contains(0) || Wide{values.hi} + step.hi > all.hi ||
            Wide{values.lo} + step.lo < all.lo)
            continue;
        const Wide stride = step.lo > 0 ? Wide{step.lo} : -Wide{step.hi};
        const Wide trips = (Wide{values.hi} - values.lo) / stride + 1;
        least = std::min(least, static_cast<double>(trips));
    }
    // The variables of a loop that is never entered have no bounds.
    return least > 1e9 && prover.refutes(loop.entered, prover.all_items()) ? 0 : least;
}

}  // namespace

double most_iterations(const Prover& prover) {
    double items = 1;
    for (const Range& axis : prover.all_items()) items *= static_cast<double>(axis.hi) + 1;
    std::vector<double> iterations{items};  // by loop
    double sum = items;
    for (const Loop& loop : std::span(prover.terms().loops).subspan(1)) {
        const double outer = iterations[loop.parent];
        const double trips = outer > 0 ? most_trips(prover, loop) : 0;
        sum += iterations.emplace_back(trips > 0 ? outer * trips : 0);
    }
    return sum;
}

}  // namespace pixvet
