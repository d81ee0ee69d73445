#include "check/model/builder.hpp"

#include <algorithm>
#include <bit>

namespace pixvet {
namespace {

bool is_comparison(Op op) {
    return op == Op::eq || op == Op::slt || op == Op::ult || op == Op::feq || op == Op::flt || op == Op::fle;
}

bool is_commutative(Op op) {
    constexpr std::array ops{Op::add,  Op::mul,  Op::bit_and, Op::bit_or, Op::bit_xor, Op::smin,
                             Op::smax, Op::umin, Op::umax,    Op::eq,     Op::fadd,    Op::fmul};
    return std::ranges::find(ops, op) != ops.end();
}

}  // namespace

std::size_t Builder::Hash::operator()(const Term& term) const {
    auto hash = static_cast<std::size_t>(term.value) * 64 + static_cast<std::size_t>(term.op);
    for (const TermId operand : term.operands) hash = hash * 0x9E3779B1 + operand;
    return hash;
}

Builder::Builder(Terms& terms, Substitute substitute) : terms_(terms), substitute_(std::move(substitute)) {
    for (TermId id = 0; id < terms.size(); ++id) {
        ids_.emplace(terms[id], id);
        if (family_of(terms[id].op) == OpFamily::data) serial_ = std::max(serial_, terms[id].value);
    }
}

TermId Builder::intern(Term term) {
    if (term.operands[0] != no_term) term.operand_type = type(term.operands[0]);
    for (const TermId operand : term.operands)
        if (operand != no_term && term.op != Op::exit) term.loop = std::max(term.loop, terms_[operand].loop);
    const auto [at, is_new] = ids_.try_emplace(term, terms_.size());
    if (is_new) terms_.list.push_back(term);
    return at->second;
}

std::optional<std::int64_t> Builder::constant(TermId id) const {
    if (id == no_term || terms_[id].op != Op::constant || type(id).is_float) return std::nullopt;
    return terms_[id].value;
}

TermId Builder::integer(std::int64_t value, Type type) {
    return intern({.type = type, .value = type == bool1 ? value & 1 : decode(value, type).lo});
}

TermId Builder::floating(double value, Type type) {
    return intern({.type = type, .value = std::bit_cast<std::int64_t>(value)});
}

TermId Builder::boolean(bool value) {
    return integer(value ? 1 : 0, bool1);
}

TermId Builder::work_item(int axis) {
    return intern({.op = Op::work_item, .type = int32, .value = axis});
}

TermId Builder::adopt(const Term& term) {
    return intern(term);
}

TermId Builder::input(Input input, Type type) {
    if (const TermId other = substitute_ ? substitute_(*this, input, type) : no_term; other != no_term)
        return other;
    return intern({.op = Op::input, .type = type, .value = input.packed()});
}

TermId Builder::fresh(Op op, Type type, LoopId loop, TermId operand) {
    return intern(
        {.op = op, .type = type, .operands = {operand, no_term, no_term}, .value = ++serial_, .loop = loop});
}

TermId Builder::make(Op op, TermId a, TermId b) {
    return make(op, is_comparison(op) ? bool1 : type(a), a, b);
}

TermId Builder::make(Op op, Type type, TermId a, TermId b, std::int64_t value) {
    const auto rank = [&](TermId id) { return std::pair(terms_[id].op == Op::constant, id); };
    if (is_commutative(op) && rank(a) > rank(b)) std::swap(a, b);
    const Term term{op, type, terms_[a].type, {a, b, no_term}, value};
    if (terms_[a].op == Op::constant && (b == no_term || terms_[b].op == Op::constant)) {
        const auto range = [&](TermId id) { return id == no_term ? Range{} : terms_.evaluate(id, {}); };
        const Range result = evaluate(term, range(a), range(b), {}, terms_.tables);
        if (result.single()) return type.is_float ? floating(result.low, type) : integer(result.lo, type);
    }
    const TermId simpler = family_of(op) == OpFamily::integer ? simplify(op, type, a, b) : no_term;
    return simpler != no_term ? simpler : intern(term);
}

TermId Builder::select(TermId condition, TermId then, TermId otherwise) {
    if (const auto known = constant(condition)) return *known != 0 ? then : otherwise;
    if (then == otherwise) return then;
    if (type(then) == bool1) {
        if (constant(then) == 1) return either(condition, otherwise);
        if (constant(otherwise) == 1) return either(negation(condition), then);
        return either(both(condition, then), both(negation(condition), otherwise));
    }
    const Term test = terms_[condition];
    if (test.op == Op::negation) return select(test.operands[0], otherwise, then);
    if (test.op == Op::slt || test.op == Op::ult) {
        if (test.operands[0] == then && test.operands[1] == otherwise)
            return make(test.op == Op::slt ? Op::smin : Op::umin, then, otherwise);
        if (test.operands[1] == then && test.operands[0] == otherwise)
            return make(test.op == Op::slt ? Op::smax : Op::umax, then, otherwise);
    }
    return intern({.op = Op::select, .type = type(then), .operands = {condition, then, otherwise}});
}

TermId Builder::resize(TermId value, Type to, bool is_signed) {
    const Type from = type(value);
    if (from == to) return value;
    if (from == bool1) return select(value, integer(is_signed ? -1 : 1, to), integer(0, to));
    if (to == bool1) return negation(equals(make(Op::bit_and, value, integer(1, from)), 0));
    return make(to.bits < from.bits ? Op::trunc : is_signed ? Op::sext : Op::zext, to, value);
}

TermId Builder::seen_from(LoopId loop, TermId value) {
    while (!terms_.within(loop, terms_[value].loop)) {
        const LoopId ended = terms_[value].loop;
        value = intern({.op = Op::exit,
                        .type = type(value),
                        .operands = {value, no_term, no_term},
                        .value = ended,
                        .loop = terms_.loops[ended].parent});
    }
    return value;
}

TermId Builder::negation(TermId a) {
    return terms_[a].op == Op::negation ? terms_[a].operands[0] : make(Op::negation, a);
}

bool Builder::are_opposite(TermId a, TermId b) const {
    const auto [first, second] = std::minmax(a, b);
    return terms_[second].op == Op::negation && terms_[second].operands[0] == first;
}

TermId Builder::both(TermId a, TermId b) {
    if (constant(a) == 0 || constant(b) == 0 || are_opposite(a, b)) return boolean(false);
    if (constant(a) || a == b) return b;
    return constant(b) ? a : make(Op::conjunction, a, b);
}

TermId Builder::either(TermId a, TermId b) {
    if (constant(a) == 1 || constant(b) == 1 || are_opposite(a, b)) return boolean(true);
    if (constant(a) || a == b) return b;
    return constant(b) ? a : make(Op::disjunction, a, b);
}

TermId Builder::outside(TermId index, TermId size) {
    const TermId beyond = negation(make(Op::slt, index, size));
    return either(beyond, make(Op::slt, index, integer(0, type(index))));
}

}  // namespace pixvet
