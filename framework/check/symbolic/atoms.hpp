#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <set>

#include "check/groups/group_terms.hpp"
#include "check/proof/prover.hpp"
#include "check/summary.hpp"
#include "check/symbolic/polynomial.hpp"

namespace pixvet {

/// Who agrees on a value.
enum class Sharing {
    named,   ///< all work-items, and a contract can state it
    launch,  ///< all work-items
    group,   ///< those of a group, in one iteration
    none,
};

/// A value that is no polynomial of others.
struct Atom {
    enum Kind {
        leaf,  ///< a term, read with its sign. Of a float, it is some rounding, which `a` tells apart
        unsigned_leaf,  ///< a term, read without
        choice,         ///< a select
        iteration,      ///< how many iterations of loop `term` are over
        // These are of `a` and `b`. A divisor is positive, and a quotient is truncated.
        least,
        greatest,
        quotient,
        remainder,
    };
    /// An atom is bounded by those of lower rank.
    using Rank = std::tuple<Sharing, LoopId, std::int64_t, int, AtomId>;

    Kind kind = leaf;
    TermId term = no_term;
    Polynomial a;
    Polynomial b;
    Rank rank;
    bool bounds_an_id = false;  ///< it is an argument that a guard takes for a size
    bool may_be_one = false;    ///< it is the size of a group on an axis that local memory ignores

    Sharing sharing() const { return std::get<Sharing>(rank); }
    bool is_derived() const { return kind >= least; }
};

/// A condition on a launch: `value` is not negative, or is a multiple of `divisor` if there is one.
struct Need {
    Polynomial value;
    Wide divisor = 0;
    auto operator<=>(const Need&) const = default;
};
using Needs = std::set<Need>;

/// A polynomial that is right for the launches that meet the needs.
struct Form {
    Polynomial value;
    Needs needs;

    /// Another value, which rests on this one and on `other`.
    Form to(Polynomial result, const Needs& other = {}) const;
};

/// The atoms of one kernel.
class Atoms {
public:
    /// The arguments must outlive this.
    Atoms(const Summary& summary, const GroupTerms& group, const Prover& prover);

    const Atom& operator[](AtomId id) const { return list_[id]; }
    const Terms& terms() const { return prover_.terms(); }
    const Prover& prover() const { return prover_; }
    const Signature& signature() const { return summary_.signature; }

    /// The atom of a term, which is a leaf or a choice, or of a loop.
    Polynomial make(Atom::Kind kind, TermId term, Wide variety = 0);
    /// A least or a greatest has what the two share taken out.
    Polynomial derive(Atom::Kind kind, const Polynomial& a, const Polynomial& b);
    /// The value of a term that is an input, or that the launch fixes.
    Polynomial of_input(TermId term);

    /// That of the highest rank, or no_atom.
    AtomId top(const Polynomial& value) const;
    Sharing sharing(const Polynomial& value) const { return list_[top(value)].sharing(); }
    /// The innermost loop in which it can change.
    LoopId loop_of(AtomId id) const;

    std::optional<Input> input_of(AtomId id) const;
    bool is_buffer_size(AtomId id) const { return input_of(id) && input_of(id)->kind == Input::buffer_bytes; }
    /// Each once, with those that derived atoms are made of.
    std::vector<AtomId> leaves(const Polynomial& value) const;
    /// It saturates, and a quotient by less than 1 is the dividend.
    Wide evaluate(const Polynomial& value, const std::function<Wide(AtomId)>& of_leaf) const;

    void note_size(AtomId id) { list_[id].bounds_an_id = true; }
    void note_flat_axis(AtomId id) { list_[id].may_be_one = true; }
    /// Whether it is the side of an image or of the range, or is taken for one.
    bool is_size(AtomId id) const;
    /// How many parts it has, with those of its derived atoms.
    int length(const Polynomial& value) const;

private:
    Polynomial intern(Atom atom);

    const Summary& summary_;
    const Prover& prover_;
    std::vector<Sharing> sharing_;  // by term
    std::deque<Atom> list_{1};
    std::map<std::tuple<Atom::Kind, TermId, Polynomial, Polynomial>, AtomId> ids_;
};

}  // namespace pixvet
