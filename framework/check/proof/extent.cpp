#include "check/proof/extent.hpp"

#include <cstring>
#include <utility>

#include "check/proof/narrow.hpp"

namespace pixvet {
namespace {

Range entries_at(std::span<const std::byte> object, const Range& offset, Type type) {
    const int bytes = type.bits / 8;
    const std::int64_t step = std::int64_t{1} << offset.zeros;
    Range result = Range::none();
    // Any other offset would be a fault, of which the launch has none.
    const std::int64_t last = std::min(offset.hi, std::ssize(object) - bytes);
    for (std::int64_t at = std::max<std::int64_t>(offset.lo, 0); at <= last; at += step) {
        std::uint64_t bits = 0;
        std::memcpy(&bits, &object[at], bytes);
        result = join(result, decode(bits, type));
    }
    // A read that is not made may lie anywhere.
    return result.empty() ? Range::all(type) : result;
}

class Cases {
public:
    Cases(const Terms& terms, TermId target, const KnownObjects& known)
        : terms_(terms), target_(target), known_(known) {}

    void add(std::vector<Range> ranges) {
        if (!narrow(terms_, ranges, budget_) || !look_up(ranges)) return;
        const Range both = join(found_, ranges[target_]);
        if (both == found_) return;
        const TermId open = open_condition(terms_, target_, ranges);
        if (open == no_term || budget_.exhausted()) {
            found_ = both;
            return;
        }
        for (const bool value : {true, false}) {
            ranges[open] = Range::boolean(!value, value);
            add(ranges);
        }
    }

    const Range& found() const { return found_; }

private:
    /// False on a contradiction.
    bool look_up(std::vector<Range>& ranges) {
        for (TermId id = 0; id < terms_.size(); ++id) {
            const Term& term = terms_[id];
            const auto object = term.op == Op::memory ? known_.find(unchanging_object(term)) : known_.end();
            if (object == known_.end()) continue;
            const Range value =
                meet(ranges[id], entries_at(object->second, ranges[term.operands[0]], term.type));
            if (value.empty() || value == ranges[id]) continue;
            ranges[id] = value;
            if (!narrow(terms_, ranges, budget_)) return false;
        }
        return true;
    }

    const Terms& terms_;
    TermId target_;
    const KnownObjects& known_;
    Range found_ = Range::none();
    Budget budget_{200'000};
};

}  // namespace

Range extent_of(const Terms& terms, TermId target, TermId condition, std::vector<Range> ranges,
                const KnownObjects& known) {
    if (ranges[condition].is_false()) return Range::none();
    ranges[condition] = Range::boolean(false, true);
    Cases cases(terms, target, known);
    cases.add(std::move(ranges));
    return cases.found();
}

}  // namespace pixvet
