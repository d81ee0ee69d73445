#include "check/symbolic/atoms.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

namespace pixvet {
namespace {

std::vector<Sharing> sharing_of_terms(const Summary& summary, const GroupTerms& group, const Prover& prover) {
    const Terms& terms = prover.terms();
    Slice whole{terms, std::vector<TermId>(terms.size())};
    std::iota(whole.origin.begin(), whole.origin.end(), 0);
    const std::vector<bool> varying = find_varying(whole, prover.invariants(), group, summary.local_loads);
    std::vector<Sharing> sharing;
    for (const Term& term : terms.list) {
        const auto is_fixed = [&](TermId id) { return id == no_term || sharing[id] <= Sharing::launch; };
        sharing.push_back(term.op == Op::input || term.op == Op::constant ? Sharing::named
                          : is_function(term) && std::ranges::all_of(term.operands, is_fixed)
                              ? Sharing::launch
                          : varying[sharing.size()] ? Sharing::none
                                                    : Sharing::group);
    }
    for (const TermId id : summary.settings) sharing[id] = std::min(sharing[id], Sharing::launch);
    return sharing;
}

/// The order in which a requirement names inputs. A buffer's size is bounded by all others.
std::int64_t place_of(Input input) {
    const std::int64_t tier = input.kind == Input::buffer_bytes ? 2 : input.is_of_range() ? 1 : 0;
    return tier << 56 | std::int64_t{input.index} << 32 | std::int64_t{input.kind} << 24 | input.lane;
}

Wide saturated_product(Wide a, Wide b) {
    constexpr Wide most = Wide{1} << 63;
    return std::clamp(std::clamp(a, -most, most) * std::clamp(b, -most, most), -most, most);
}

}  // namespace

Form Form::to(Polynomial result, const Needs& other) const {
    Form form{std::move(result), needs};
    form.needs.insert(other.begin(), other.end());
    return form;
}

Atoms::Atoms(const Summary& summary, const GroupTerms& group, const Prover& prover)
    : summary_(summary), prover_(prover), sharing_(sharing_of_terms(summary, group, prover)) {}

Polynomial Atoms::intern(Atom atom) {
    if (list_.size() == std::numeric_limits<AtomId>::max()) throw TooComplex();
    const auto [at, is_new] = ids_.try_emplace({atom.kind, atom.term, atom.a, atom.b}, list_.size());
    std::get<AtomId>(atom.rank) = at->second;
    if (is_new) list_.push_back(std::move(atom));
    return Polynomial::of(at->second);
}

Polynomial Atoms::make(Atom::Kind kind, TermId term, Wide variety) {
    Atom atom{kind, term, variety};
    if (kind == Atom::iteration) {
        const Loop& loop = terms().loops[term];
        const bool is_shared = sharing_[loop.again] != Sharing::none;
        atom.rank = {is_shared ? Sharing::group : Sharing::none, term, -1, 0, no_atom};
    } else if (const Term& own = terms()[term]; own.op == Op::input && !own.type.is_float) {
        const Input input = Input::unpack(own.value);
        const bool is_named = !is_any_of(input.kind, Input::sampler, Input::dimensions) &&
                              (kind == Atom::unsigned_leaf) == signature().is_unsigned(input);
        atom.rank = {is_named ? Sharing::named : Sharing::launch, no_loop, place_of(input), 0, no_atom};
    } else {
        atom.rank = {std::max(sharing_[term], Sharing::launch), own.loop, term, 0, no_atom};
    }
    return intern(std::move(atom));
}

Polynomial Atoms::of_input(TermId term) {
    const Range& range = prover_.range(term);
    const bool is_unsigned =
        terms()[term].op == Op::input && signature().is_unsigned(Input::unpack(terms()[term].value));
    if (range.single()) return is_unsigned ? unsigned_bounds(range, terms()[term].type).lo : range.lo;
    return make(is_unsigned ? Atom::unsigned_leaf : Atom::leaf, term);
}

Polynomial Atoms::derive(Atom::Kind kind, const Polynomial& a, const Polynomial& b) {
    const auto made = [&](Atom::Kind which, const Polynomial& x, const Polynomial& y) {
        Atom atom{which, no_term, x, y, std::max(list_[top(x)].rank, list_[top(y)].rank)};
        std::get<3>(atom.rank) += which == Atom::remainder ? 2 : 1;
        return intern(std::move(atom));
    };
    if (kind >= Atom::quotient) {
        if (!a.is_constant() || !b.is_constant()) return made(kind, a, b);
        return kind == Atom::quotient ? a.constant() / b.constant() : a.constant() % b.constant();
    }
    if (const Polynomial gap = a - b; gap.is_constant())
        return (gap.constant() < 0) == (kind == Atom::least) ? a : b;

    std::vector<Polynomial::Part> parts;
    std::ranges::set_intersection(a.parts(), b.parts(), std::back_inserter(parts));
    Polynomial shared(std::move(parts));
    Polynomial x = a - shared;
    Polynomial y = b - shared;
    const auto lead = [](const Polynomial& one) {
        return one.is_constant() ? std::pair(Polynomial::Monomial{}, Wide{0})
                                 : std::pair(one.parts().back().atoms, magnitude(one.parts().back().factor));
    };
    if (lead(x) < lead(y)) std::swap(x, y);
    const Wide shift = x.constant();
    x = x - shift;
    y = y - shift;
    Wide factor = common_divisor(common_divisor(x.content(), y.content()), y.constant());
    if (x.parts().back().factor < 0) {
        factor = -factor;
        kind = kind == Atom::least ? Atom::greatest : Atom::least;
    }
    return shared + shift + made(kind, x.divided_by(factor).quotient, y.divided_by(factor).quotient) * factor;
}

AtomId Atoms::top(const Polynomial& value) const {
    AtomId best = no_atom;
    for (const Polynomial::Part& part : value.parts())
        for (const AtomId id : part.atoms)
            if (id != no_atom && (best == no_atom || list_[id].rank > list_[best].rank)) best = id;
    return best;
}

LoopId Atoms::loop_of(AtomId id) const {
    const Atom& atom = list_[id];
    if (!atom.is_derived()) return atom.kind == Atom::iteration ? atom.term : terms()[atom.term].loop;
    LoopId loop = no_loop;
    for (const AtomId leaf : leaves(Polynomial::of(id))) loop = std::max(loop, loop_of(leaf));
    return loop;
}

std::optional<Input> Atoms::input_of(AtomId id) const {
    const Atom& atom = list_[id];
    if (id == no_atom || atom.kind > Atom::unsigned_leaf || atom.sharing() != Sharing::named)
        return std::nullopt;
    return Input::unpack(terms()[atom.term].value);
}

bool Atoms::is_size(AtomId id) const {
    const std::optional<Input> input = input_of(id);
    return input &&
           (list_[id].bounds_an_id || is_any_of(input->kind, Input::image_width, Input::image_height) ||
            (input->kind == Input::global_size && input->index < 2));
}

int Atoms::length(const Polynomial& value) const {
    int count = static_cast<int>(value.parts().size());
    for (const AtomId id : value.atoms())
        if (list_[id].is_derived()) count += length(list_[id].a) + length(list_[id].b) - 1;
    return count;
}

std::vector<AtomId> Atoms::leaves(const Polynomial& value) const {
    std::vector<AtomId> all = value.atoms();
    for (std::size_t i = 0; i < all.size(); ++i)
        for (const Polynomial* operand : {&list_[all[i]].a, &list_[all[i]].b})
            for (const AtomId id : operand->atoms())
                if (std::ranges::count(all, id) == 0) all.push_back(id);
    std::erase_if(all, [&](AtomId id) { return list_[id].is_derived(); });
    return all;
}

Wide Atoms::evaluate(const Polynomial& value, const std::function<Wide(AtomId)>& of_leaf) const {
    const auto of_atom = [&](AtomId id) {
        const Atom& atom = list_[id];
        if (!atom.is_derived()) return of_leaf(id);
        const Wide a = evaluate(atom.a, of_leaf);
        const Wide b = evaluate(atom.b, of_leaf);
        if (atom.kind < Atom::quotient) return atom.kind == Atom::least ? std::min(a, b) : std::max(a, b);
        return atom.kind == Atom::quotient ? a / std::max<Wide>(b, 1) : a % std::max<Wide>(b, 1);
    };
    Wide sum = 0;
    for (const auto& [atoms, factor] : value.parts()) {
        Wide product = factor;
        for (const AtomId id : atoms)
            if (id != no_atom) product = saturated_product(product, of_atom(id));
        sum += product;
    }
    return sum;
}

}  // namespace pixvet
