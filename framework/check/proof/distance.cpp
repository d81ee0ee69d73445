#include "check/proof/distance.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace pixvet {
namespace {

Distance operator+(const Distance& a, const Distance& b) {
    return {a.low + b.low, a.high + b.high};
}

Distance operator-(const Distance& a) {
    return {-a.high, -a.low};
}

Distance either(const Distance& a, const Distance& b) {
    return {std::min(a.low, b.low), std::max(a.high, b.high)};
}

Distance both(const Distance& a, const Distance& b) {
    return {std::max(a.low, b.low), std::min(a.high, b.high)};
}

class Distances {
public:
    Distances(const Terms& terms, int axis, const Range& ids, const std::vector<Range>& ranges)
        : terms_(terms),
          axis_(axis),
          ids_{static_cast<double>(ids.lo), static_cast<double>(ids.hi)},
          ranges_(ranges) {}

    Distance of(TermId id) {
        if (const auto known = known_.find(id); known != known_.end()) return known->second;
        return known_[id] = both(values(id) + -ids_, by_operands(id));
    }

private:
    static constexpr Distance any{-HUGE_VAL, HUGE_VAL};

    Distance values(TermId id) const {
        const Range& range = ranges_[id];
        if (terms_[id].type.is_float)
            return range.nan || range.empty() ? any : Distance{range.low, range.high};
        return {static_cast<double>(range.lo), static_cast<double>(range.hi)};
    }

    /// Whether those are so small that the term neither wraps nor is far from exact.
    bool is_small(TermId id, const Distance& exact) const {
        return terms_[id].type.bits >= 32 && exact.low > -0x1p30 && exact.high < 0x1p30;
    }

    Distance of_sum(TermId id, const Distance& exact, const Distance& distance) const {
        if (!is_small(id, exact)) return any;
        const double rounding = terms_[id].type.is_float ? 0x1p-23 * std::max(-exact.low, exact.high) : 0;
        return distance + Distance{-rounding, rounding};
    }

    /// The result is one of the operands.
    Distance of_extreme(TermId a, TermId b, bool is_least) {
        if (values(a).high <= values(b).low) return of(is_least ? a : b);
        if (values(b).high <= values(a).low) return of(is_least ? b : a);
        return either(of(a), of(b));
    }

    Distance by_operands(TermId id) {
        const Term& term = terms_[id];
        const auto [a, b, c] = term.operands;
        switch (term.op) {
            case Op::work_item: return term.value == axis_ ? Distance{} : any;
            case Op::add:
            case Op::fadd:
                return of_sum(id, values(a) + values(b), both(of(a) + values(b), values(a) + of(b)));
            case Op::sub: return of_sum(id, values(a) + -values(b), of(a) + -values(b));
            case Op::sext:
            case Op::trunc:
            case Op::from_signed: return of_sum(id, values(a), of(a));
            case Op::zext:
            case Op::from_unsigned: return values(a).low >= 0 ? of_sum(id, values(a), of(a)) : any;
            case Op::select:
                return ranges_[a].single() ? of(ranges_[a].is_true() ? b : c) : either(of(b), of(c));
            case Op::umin:
            case Op::umax:
                return values(a).low >= 0 && values(b).low >= 0 ? of_extreme(a, b, term.op == Op::umin) : any;
            case Op::smin:
            case Op::smax: return of_extreme(a, b, term.op == Op::smin);
            default: return any;
        }
    }

    const Terms& terms_;
    int axis_;
    Distance ids_;
    const std::vector<Range>& ranges_;
    std::map<TermId, Distance> known_;
};

}  // namespace

Distance distance_from_item(const Terms& terms, TermId target, int axis, const Range& ids,
                            const std::vector<Range>& ranges) {
    return Distances(terms, axis, ids, ranges).of(target);
}

}  // namespace pixvet
