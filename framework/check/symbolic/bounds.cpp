#include <algorithm>

#include "check/symbolic/algebra.hpp"
#include "check/symbolic/example.hpp"

namespace pixvet {

/// The ways to take the top atom out of a polynomial. For a bound, the polynomial is at least the least of a
/// way's cases. For a proof, it is not negative if none of them is.
class Path::Elimination {
public:
    struct Way {
        std::vector<std::pair<Path*, Polynomial>> cases;
        Needs needs;
    };
    /// Returns whether that is enough.
    using Visit = std::function<bool(const Way&)>;

    /// With nothing `kept`, it is for a proof, and adds no needs.
    Elimination(Path& path, const Polynomial& value, std::optional<Sharing> kept, Visit visit)
        : path_(path),
          atoms_(*path.atoms_),
          value_(value),
          kept_(kept),
          visit_(std::move(visit)),
          id_(atoms_.top(value)),
          atom_(atoms_[id_]),
          self_(Polynomial::of(id_)),
          factor_(value.divided_by(self_).quotient) {}

    bool run() {
        path_.algebra_->spend(1);
        const std::vector<Form> facts = facts_of_atom();
        find_sign();
        if (std::ranges::any_of(facts, [&](const Form& fact) { return by_fact(fact); })) return true;
        if (atom_.kind == Atom::choice && by_choice()) return true;
        if (is_any_of(atom_.kind, Atom::least, Atom::greatest) &&
            sign_ != (atom_.kind == Atom::least ? -1 : 1))
            return offer({{{&path_, value_.with(id_, atom_.a)}, {&path_, value_.with(id_, atom_.b)}}});
        if (atom_.kind == Atom::quotient && kept_ && sign_ != 0) return by_dividend();
        return sign_ == 0 && !factor_.has(id_) && by_both_ends(facts);
    }

private:
    std::optional<Needs> not_negative(const Polynomial& value) {
        if (kept_) return path_.require(value);
        return path_.proves(value) ? std::optional(Needs{}) : std::nullopt;
    }

    void find_sign() {
        for (const int sign : {1, -1}) {
            if (!path_.proves(factor_ * sign)) continue;
            sign_ = sign;
            return;
        }
        if (!kept_ || atoms_.sharing(factor_) != Sharing::named) return;
        const auto [negative, positive] = signs_of(atoms_, factor_);
        // In a stride such as width - 2 * radius, the size is the larger.
        const int likely = positive * 4 >= negative ? 1 : -1;
        if (const std::optional<Needs> needs = path_.require(factor_ * likely)) {
            sign_ = likely;
            sign_needs_ = *needs;
        }
    }

    void add_division_facts(std::vector<Form>& facts) {
        const Polynomial whole = atoms_.derive(Atom::quotient, atom_.a, atom_.b);
        const Polynomial rest = atom_.a - whole * atom_.b;
        const std::optional<Needs> has_no_sign = not_negative(atom_.a);
        if (has_no_sign) facts.push_back({self_, *has_no_sign});
        // The cure for a negative remainder is not to require a divisor of 1.
        const bool bounds_negatives = !kept_ || atom_.b.is_constant();
        if (atom_.kind == Atom::remainder) {
            facts.push_back({atom_.b - 1 - self_});
            if (bounds_negatives) facts.push_back({self_ + atom_.b - 1});
            facts.insert(facts.end(), {{self_ - rest}, {rest - self_}});
            if (has_no_sign) facts.push_back({atom_.a - self_, *has_no_sign});
            return;
        }
        for (int axis = 0; axis < 3; ++axis) {
            Algebra& algebra = *path_.algebra_;
            if (atom_.b != algebra.local_size(axis)) continue;
            // A range is made of whole groups.
            if (atom_.a == algebra.global_size(axis)) facts.insert(facts.end(), {{-rest}, {self_ - 1}});
            if (atom_.a == algebra.item(axis))
                facts.push_back(
                    {atoms_.derive(Atom::quotient, algebra.global_size(axis), atom_.b) - 1 - self_});
        }
        facts.push_back({atom_.b - 1 - rest});
        if (has_no_sign)
            facts.push_back({rest, *has_no_sign});
        else if (bounds_negatives)
            facts.push_back({rest + atom_.b - 1});
    }

    std::vector<Form> facts_of_atom() {
        // A wider bound is the type's, or only what is assumed of all sizes.
        constexpr Wide widest_bound = 1 << 24;
        std::vector<Form> facts = path_.facts_[id_];
        path_facts_ = facts.size();
        if (atom_.kind == Atom::least) facts.insert(facts.end(), {{atom_.a - self_}, {atom_.b - self_}});
        if (atom_.kind == Atom::greatest) facts.insert(facts.end(), {{self_ - atom_.a}, {self_ - atom_.b}});
        if (atom_.kind >= Atom::quotient) add_division_facts(facts);
        const bool is_of_loop =
            atom_.kind == Atom::iteration ||
            (atom_.kind == Atom::leaf && atoms_.terms()[atom_.term].op == Op::loop_variable);
        if (is_of_loop && atoms_.loop_of(id_) != path_.cut_)
            std::ranges::move(path_.algebra_->loop_facts(id_), std::back_inserter(facts));
        const Bounds bounds = path_.atom_interval(id_, false);
        const Wide limit = kept_ ? widest_bound : Wide{1} << 64;
        if (magnitude(bounds.lo) <= limit) facts.push_back({self_ - bounds.lo});
        if (magnitude(bounds.hi) <= limit) facts.push_back({bounds.hi - self_});
        if (!kept_) std::erase_if(facts, [](const Form& fact) { return !fact.needs.empty(); });
        return facts;
    }

    bool offer(const Way& way) { return visit_(way); }

    bool offer(const Polynomial& value, const Form& fact, const Needs& needs) {
        return offer({{{&path_, value}}, fact.to({}, needs).needs});
    }

    bool by_fact(const Form& fact) {
        const auto [weight, rest] = fact.value.divided_by(self_);
        const bool is_own = tried_++ >= path_facts_;
        if (weight.is_constant() && (weight.constant() < 0 ? -1 : 1) != sign_) return false;
        const auto [times, left] = factor_.divided_by(weight);
        if (weight.is_constant() && left == Polynomial()) {
            if (offer(value_ - times * fact.value, fact, sign_needs_)) return true;
            if (!kept_ || magnitude(weight.constant()) == 1) return false;  // else rounding may give more
        }
        if (!weight.is_constant() && times != Polynomial()) {
            const std::optional<Needs> needs =
                signs_of(atoms_, times).positive > 0 ? not_negative(times) : std::nullopt;
            return needs && offer(value_ - times * fact.value, fact, *needs);
        }
        const Polynomial scale = weight * sign_;
        if (sign_ == 0 || !path_.proves(scale - 1)) return false;
        // An integer is not negative if a multiple of it is above the negated multiplier.
        if (!kept_) return offer(value_ * scale + scale - 1 - factor_ * sign_ * fact.value, fact, {});
        if (is_own && atom_.kind >= Atom::quotient) return false;
        return offer(value_ + factor_ * (path_.quotient(rest * -sign_, scale) - self_), fact, sign_needs_);
    }

    bool by_dividend() {
        if (atoms_.sharing(atom_.b) > *kept_) return false;
        const std::optional<Form> end =
            sign_ > 0 ? path_.lower_bound(atom_.a, *kept_) : path_.upper_bound(atom_.a, *kept_);
        return end &&
               offer(value_ + factor_ * (path_.quotient(end->value, atom_.b) - self_), *end, sign_needs_);
    }

    bool by_choice() {
        const auto [condition, then, otherwise] = atoms_.terms()[atom_.term].operands;
        Way way;
        for (const bool outcome : {true, false}) {
            Path& path = path_.given(condition, outcome);
            if (path.is_impossible_) continue;
            const Form chosen = path.as_signed(outcome ? then : otherwise);
            if (!kept_ && !chosen.needs.empty()) return false;
            way.cases.emplace_back(&path, value_.with(id_, chosen.value));
            way.needs.insert(chosen.needs.begin(), chosen.needs.end());
        }
        return !way.cases.empty() && offer(way);
    }

    /// Whatever the sign of its factor is, a linear function is least at an end.
    bool by_both_ends(const std::vector<Form>& facts) {
        for (const Form& low : facts)
            for (const Form& high : facts)
                if (!(low.value - self_).has(id_) && !(high.value + self_).has(id_) &&
                    offer({{{&path_, value_.with(id_, self_ - low.value)},
                            {&path_, value_.with(id_, self_ + high.value)}},
                           low.to({}, high.needs).needs}))
                    return true;
        return false;
    }

    Path& path_;
    Atoms& atoms_;
    const Polynomial& value_;
    std::optional<Sharing> kept_;
    Visit visit_;
    AtomId id_;
    const Atom& atom_;
    Polynomial self_;
    Polynomial factor_;
    int sign_ = 0;  // of the factor; 0 if it is not known
    Needs sign_needs_;
    std::size_t path_facts_ = 0;  // how many of the facts are the path's, and not the atom's own
    std::size_t tried_ = 0;
};

namespace {

/// Both are true, so samples may choose.
Form better_bound(Atoms& atoms, const Form& one, const Form& other) {
    // A clamp to the size is better than the size less a shift, which may have either sign.
    const auto only_shifts = [&](const Form& shifted, const Form& plain) {
        std::vector<AtomId> more = atoms.leaves(shifted.value);
        const std::vector<AtomId> fewer = atoms.leaves(plain.value);
        const auto is_size = [&](AtomId id) { return atoms.is_size(id); };
        return std::erase_if(more, [&](AtomId id) { return std::ranges::count(fewer, id) > 0; }) ==
                   fewer.size() &&
               !more.empty() && std::ranges::any_of(fewer, is_size) &&
               std::ranges::includes(shifted.needs, plain.needs) &&
               std::ranges::all_of(more,
                                   [&](AtomId id) {
                                       return !is_size(id) && atoms.input_of(id) &&
                                              !atoms.input_of(id)->is_of_range();
                                   }) &&
               std::ranges::all_of(plain.value.parts(), [&](const Polynomial::Part& part) {
                   return std::ranges::count(part.atoms, no_atom) + 1 >= std::ssize(part.atoms) ||
                          std::ranges::count(shifted.value.parts(), part) > 0;
               });
    };
    if (only_shifts(one, other)) return other;
    if (only_shifts(other, one)) return one;
    const auto [worse, better] = signs_of(atoms, other.value - one.value);
    const auto is_plain = [&](const Form& form) {
        return std::ranges::none_of(form.value.atoms(),
                                    [&](AtomId id) { return atoms[id].kind >= Atom::quotient; }) &&
               atoms.leaves(form.value).size() == form.value.atoms().size();
    };
    if (worse > 0 && better > 0 && one.needs == other.needs && is_plain(one) && is_plain(other))
        return one.to(atoms.derive(Atom::greatest, one.value, other.value));
    if (better != worse) return better > worse ? other : one;
    const auto cost = [&](const Form& form) { return std::pair(form.needs.size(), !is_plain(form)); };
    return cost(other) < cost(one) ? other : one;
}

/// Values that all are not negative if that one is not, and that have no least to be large.
std::vector<Polynomial> pieces_of(const Atoms& atoms, const Polynomial& value) {
    for (const AtomId id : value.atoms()) {
        const Atom& atom = atoms[id];
        const Polynomial factor = value.divided_by(Polynomial::of(id)).quotient;
        if (!factor.is_constant() || atom.kind != (factor.constant() > 0 ? Atom::least : Atom::greatest))
            continue;
        std::vector<Polynomial> pieces = pieces_of(atoms, value.with(id, atom.a));
        std::ranges::move(pieces_of(atoms, value.with(id, atom.b)), std::back_inserter(pieces));
        return pieces;
    }
    return {value};
}

}  // namespace

bool Path::proves(const Polynomial& value) {
    if (is_impossible_) return true;
    if (const Bounds bounds = interval(value); bounds.lo >= 0 || bounds.hi < 0) return bounds.lo >= 0;
    const Polynomial goal = reduced(value);
    if (const auto known = proofs_.find(goal); known != proofs_.end()) return known->second;
    for (const AtomId id : goal.atoms())
        if (atoms_->is_buffer_size(id) && facts_[id].empty() && atom_interval(id, false).lo == 0)
            return false;
    const auto is_proof = [](const Elimination::Way& way) {
        return std::ranges::all_of(way.cases, [](const auto& one) { return one.first->proves(one.second); });
    };
    const bool is_proven = Elimination(*this, goal, std::nullopt, is_proof).run();
    return proofs_[goal] = is_proven;
}

std::optional<Form> Path::lower_bound(const Polynomial& value, Sharing kept) {
    if (atoms_->sharing(value) <= kept) return Form{value};
    if (const auto known = lower_bounds_.find({value, kept}); known != lower_bounds_.end())
        return known->second;
    std::optional<Form> best;
    const auto consider = [&](const Elimination::Way& way) {
        std::optional<Form> least;
        for (const auto& [path, rest] : way.cases) {
            const std::optional<Form> own = path->lower_bound(rest, kept);
            if (!own) return false;
            least = least ? least->to(extreme(Atom::least, least->value, own->value), own->needs)
                          : own->to(own->value, way.needs);
        }
        best = best ? better_bound(*atoms_, *best, *least) : least;
        return false;
    };
    Elimination(*this, value, kept, consider).run();
    return lower_bounds_[{value, kept}] = best;
}

std::optional<Form> Path::upper_bound(const Polynomial& value, Sharing kept) {
    const std::optional<Form> negated = lower_bound(-value, kept);
    return negated ? std::optional(negated->to(-negated->value)) : std::nullopt;
}

std::optional<Needs> Path::require(const Polynomial& value) {
    if (proves(value)) return Needs{};
    std::optional<Form> bound = lower_bound(value, Sharing::named);
    if (!bound) return std::nullopt;
    for (const Polynomial& piece : pieces_of(*atoms_, bound->value)) {
        if (proves(piece)) continue;
        const Need need{reduced(piece)};
        if (!algebra_->is_plausible(need)) return std::nullopt;
        bound->needs.insert(need);
    }
    return bound->needs;
}

std::optional<Needs> Path::require_multiple(const Polynomial& value, Wide divisor) {
    Needs needs;
    for (const auto& [atoms, factor] : value.parts()) {
        const Wide lacking = divisor / common_divisor(divisor, factor);
        const auto needs_of = [&](AtomId id) -> std::optional<Needs> {
            const Atom& atom = (*atoms_)[id];
            const auto is_multiple = [&](const Need& known) {
                return known.value.sole_atom() == id && known.divisor % lacking == 0;
            };
            if (std::ranges::any_of(multiples_, is_multiple) ||
                (atom.kind <= Atom::choice && Wide{1} << range(atom.term).zeros >= lacking))
                return Needs{};
            const std::optional<Input> input = atoms_->input_of(id);
            if (!input || !is_any_of(input->kind, Input::scalar, Input::member, Input::image_width))
                return std::nullopt;
            return Needs{{Polynomial::of(id), lacking}};
        };
        std::optional<Needs> fewest = lacking == 1 ? std::optional(Needs{}) : std::nullopt;
        for (const AtomId id : atoms)
            if (id != no_atom && (!fewest || !fewest->empty()))
                if (std::optional<Needs> own = needs_of(id)) fewest = std::move(own);
        if (!fewest) return std::nullopt;
        needs.merge(*fewest);
    }
    return needs;
}

Polynomial Path::extreme(Atom::Kind kind, const Polynomial& a, const Polynomial& b) {
    if (proves(b - a)) return kind == Atom::least ? a : b;
    if (proves(a - b)) return kind == Atom::least ? b : a;
    return atoms_->derive(kind, a, b);
}

Polynomial Path::quotient(const Polynomial& dividend, const Polynomial& divisor) {
    const auto [whole, rest] = dividend.divided_by(divisor);
    if (rest == Polynomial()) return whole;
    if (rest.is_constant() && !dividend.is_constant() && proves(dividend))
        for (const int borrowed : {0, 1})
            if (const Polynomial left = rest + divisor * borrowed; proves(left) && proves(divisor - 1 - left))
                return whole - borrowed;
    return atoms_->derive(Atom::quotient, dividend, divisor);
}

}  // namespace pixvet
