#include "check/model/evaluate.hpp"

#include <bit>
#include <cmath>

#include "check/pixel_format.hpp"

namespace pixvet {
namespace {

Range exact_float(double value) {
    return std::isnan(value) ? Range::floats(1, 0, true) : Range::floats(value, value);
}

Range pixel_range(const Range& channel_type, Type type) {
    if (channel_type.hi - 1 == channel_type.lo)
        return join(pixel_range(Range::exactly(channel_type.lo), type),
                    pixel_range(Range::exactly(channel_type.hi), type));
    if (!channel_type.single()) return Range::all(type);
    const auto channel = static_cast<ChannelType>(channel_type.lo);
    if (type.is_float != (texel_of(channel) == Texel::floating)) return Range::all(type);
    switch (channel) {
        case ChannelType::unorm8:
        case ChannelType::unorm16: return Range::floats(0, 1);
        case ChannelType::snorm8:
        case ChannelType::snorm16: return Range::floats(-1, 1);
        case ChannelType::sint8: return Range::all({8});
        case ChannelType::sint16: return Range::all({16});
        case ChannelType::uint8: return Range::between(0, 0xFF);
        case ChannelType::uint16: return Range::between(0, 0xFFFF);
        default: return Range::all(type);
    }
}

Range table_range(const std::string& table, const Range& offset, std::int64_t displacement, Type type) {
    constexpr int most_entries = 4096;
    const int bytes = type.bits / 8;
    const Wide first = Wide{offset.lo} + displacement;
    const Wide last = Wide{offset.hi} + displacement;
    const Wide step = Wide{1} << offset.zeros;
    if (first < 0 || last + bytes > static_cast<Wide>(table.size()) || last - first > most_entries * step)
        return Range::all(type);
    Range result = Range::none();
    for (Wide at = first; at <= last; at += step) {
        std::uint64_t bits = 0;
        for (int i = 0; i < bytes; ++i)
            bits |= std::uint64_t{static_cast<std::uint8_t>(table[static_cast<int>(at) + i])} << (8 * i);
        result = join(result, decode(bits, type));
    }
    return result;
}

}  // namespace

Range decode(std::uint64_t bits, Type type) {
    if (type == float32) return exact_float(std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
    if (type == float64) return exact_float(std::bit_cast<double>(bits));
    return type.is_float ? Range::all(type) : Range::wrapping(bits, bits, type);
}

Range evaluate(const Term& term, const Range& a, const Range& b, const Range& c, const Tables& tables) {
    switch (term.op) {
        case Op::constant:
            if (term.type == bool1) return Range::boolean(term.value == 0, term.value != 0);
            return term.type.is_float ? decode(term.value, float64) : Range::exactly(term.value);
        case Op::work_item:
        case Op::input:
        case Op::loop_variable:
        case Op::unknown:
        case Op::undefined:
        case Op::memory: return Range::all(term.type);
        case Op::pixel: return pixel_range(a, term.type);
        case Op::table: return table_range(tables[term.value], a, b.lo, term.type);
        case Op::exit:
        case Op::holds: return a;
        case Op::negation: return {1 - a.hi, 1 - a.lo};
        case Op::conjunction: return {a.lo & b.lo, a.hi & b.hi};
        case Op::disjunction: return {a.lo | b.lo, a.hi | b.hi};
        case Op::select: return a.is_true() ? b : a.is_false() ? c : join(b, c);
        default:
            return family_of(term.op) == OpFamily::floating ? evaluate_float(term, a, b)
                                                            : evaluate_integer(term, a, b);
    }
}

}  // namespace pixvet
