#pragma once

#include <functional>
#include <optional>
#include <unordered_map>

#include "check/model/terms.hpp"

namespace pixvet {

class Builder;

/// Gives the term that is to stand for an input, or no_term to keep it.
using Substitute = std::function<TermId(Builder&, Input, Type)>;

/// Adds to a graph of terms. Equal terms get one id, and simple identities are applied, so that a guard and
/// the access it guards meet in the same term.
class Builder {
public:
    explicit Builder(Terms& terms, Substitute substitute = {});

    Terms& terms() { return terms_; }
    Type type(TermId id) const { return terms_[id].type; }
    /// The value of an integer or boolean constant.
    std::optional<std::int64_t> constant(TermId id) const;

    TermId integer(std::int64_t value, Type type = int32);
    TermId floating(double value, Type type = float32);
    TermId boolean(bool value);
    TermId work_item(int axis);
    TermId input(Input input, Type type = int32);
    /// A term equal to no other, which may change in every iteration of `loop`.
    TermId fresh(Op op, Type type, LoopId loop, TermId operand = no_term);

    /// A leaf or a datum of another graph, with its operands in this one.
    TermId adopt(const Term& term);
    void reserve_serial(std::int64_t serial) { serial_ = std::max(serial_, serial); }

    /// An operation whose type follows from its operands.
    TermId make(Op op, TermId a, TermId b = no_term);
    /// Any other operation.
    TermId make(Op op, Type type, TermId a, TermId b = no_term, std::int64_t value = 0);
    TermId select(TermId condition, TermId then, TermId otherwise);
    /// An integer or boolean at another width.
    TermId resize(TermId value, Type to, bool is_signed);
    /// The term as code in `loop` sees it: after the end of every loop that does not enclose that code.
    TermId seen_from(LoopId loop, TermId value);

    TermId negation(TermId a);
    TermId both(TermId a, TermId b);
    TermId either(TermId a, TermId b);
    TermId equals(TermId a, std::int64_t value) { return make(Op::eq, a, integer(value, type(a))); }
    /// Whether the signed `index` is negative, or at least `size`.
    TermId outside(TermId index, TermId size);

private:
    struct Hash {
        std::size_t operator()(const Term& term) const;
    };

    TermId intern(Term term);
    bool are_opposite(TermId a, TermId b) const;
    bool is_flag(TermId id) const;
    TermId simplify_flags(Op op, Type type, TermId a, TermId b);
    TermId simplify_with_constant(Op op, TermId a, std::int64_t b);
    TermId simplify_sum(TermId a, TermId b);
    TermId simplify_bit_choice(TermId a, TermId b);
    TermId simplify_truncation(TermId a, Type type);
    TermId simplify(Op op, Type type, TermId a, TermId b);

    Terms& terms_;
    Substitute substitute_;
    std::unordered_map<Term, TermId, Hash> ids_;
    std::int64_t serial_ = 0;
};

}  // namespace pixvet
