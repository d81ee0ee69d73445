#include "graph/kernel_file/ports.hpp"

#include <algorithm>
#include <cmath>
#include <pixvet/kit/format.hpp>

#include "support/text.hpp"

namespace pixvet {
namespace {

/// Finds the factor of one leaf in offsets: 0 if they lack it, and NaN if it is not constant.
class LeafFactors {
public:
    LeafFactors(const Terms& terms, Op leaf, std::int64_t value, int unit)
        : terms_(terms), leaf_(leaf), value_(value), unit_(unit) {}

    double in(TermId id) {
        if (id == no_term) return 0;
        if (const auto [known, is_new] = known_.try_emplace(id, 0); !is_new) return known->second;
        const double factor = find(id);
        return known_[id] = factor;
    }

    static double least(double one, double other) {
        return one == 0 || std::isnan(other) ? other : other == 0 ? one : std::min(one, other);
    }

private:
    const Term& unextended(TermId id) const {
        const Term& term = terms_[id];
        return is_any_of(term.op, Op::sext, Op::zext, Op::trunc) ? unextended(term.operands[0]) : term;
    }

    double times(TermId holder, TermId other) {
        const Term& factor = unextended(other);
        if (in(holder) == 0) return 0;
        const bool is_unit = unit_ >= 0 && factor.value == Input{Input::scalar, unit_}.packed();
        if (in(other) != 0 || (factor.op == Op::input && !is_unit)) return NAN;
        return in(holder) * (factor.op == Op::constant ? std::abs(static_cast<double>(factor.value)) : 1);
    }

    double find(TermId id) {
        const Term& term = terms_[id];
        const auto [first, second, third] = term.operands;
        if (term.op == leaf_ && term.value == value_) return 1;
        if (const LoopVariable* variable = terms_.variable_of(id))
            return least(in(variable->first), in(variable->next));
        if (term.op == Op::mul) return least(times(first, second), times(second, first));
        if (term.op == Op::select) return least(in(second), in(third));
        if (!is_any_of(term.op, Op::shl, Op::lshr, Op::ashr, Op::sdiv, Op::udiv))
            return family_of(term.op) == OpFamily::integer ? least(in(first), in(second)) : 0;
        if (in(first) == 0 || unextended(second).op != Op::constant) return in(first) == 0 ? 0 : NAN;
        const auto by = static_cast<double>(unextended(second).value);
        return in(first) * (term.op == Op::shl                       ? std::exp2(by)
                            : is_any_of(term.op, Op::lshr, Op::ashr) ? std::exp2(-by)
                                                                     : 1 / by);
    }

    const Terms& terms_;
    Op leaf_;
    std::int64_t value_;
    int unit_;
    std::map<TermId, double> known_;
};

}  // namespace

FormatChoice with_format(FormatChoice choice, std::string_view text) {
    using enum SampleType;
    std::string name = lower_case(trim(text));
    const bool is_pair = name.starts_with("rg") && !name.starts_with("rgb");
    std::optional<SampleType> numbers;
    for (const auto& [suffix, type] : {std::pair{"8ui", u8},
                                       {"16ui", u16},
                                       {"32ui", u32},
                                       {"8i", i8},
                                       {"16i", i16},
                                       {"32i", i32},
                                       {"16f", f16},
                                       {"32f", f32}}) {
        if (numbers || !name.ends_with(suffix) || (type == f32 && !is_pair)) continue;
        numbers = type;
        name = is_pair ? "ra" : name.substr(0, name.rfind(suffix));
    }
    const auto [layout, depth] = numbers && name.empty() ? FormatChange{} : parse_format_change(name);
    if (layout) choice.layout = layout;
    return depth || numbers ? FormatChoice{choice.layout, depth, numbers} : choice;
}

PointerUse pointer_use(const Summary& summary, int parameter) {
    const bool is_const = summary.signature.parameters[parameter].access == Access::read_only;
    PointerUse use;
    if (!summary.unmodelled.empty()) use = {is_const, !is_const};
    for (const MemoryAccess& access : summary.memory_accesses) {
        if (summary.objects[access.object].parameter != parameter) continue;
        use.writes = use.writes || access.writes;
        use.reads = use.reads || (!access.writes && access.kind != MemoryAccess::atomic);
    }
    return use;
}

std::optional<double> bytes_per_unit(const Summary& summary, int pointer, Op leaf, std::int64_t value,
                                     int unit) {
    LeafFactors factors(summary.terms, leaf, value, unit);
    double least = 0;
    for (const MemoryAccess& access : summary.memory_accesses)
        if (summary.objects[access.object].parameter == pointer)
            least = LeafFactors::least(least, factors.in(access.offset));
    return least > 0 ? std::optional(least) : std::nullopt;
}

}  // namespace pixvet
