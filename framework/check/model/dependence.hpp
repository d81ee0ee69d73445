#pragma once

#include <functional>

#include "check/model/terms.hpp"

namespace pixvet {

/// A value is computed from another in a way that its operands do not show: by a built-in that is not
/// modelled, or by way of memory.
struct Flow {
    TermId from = no_term;
    TermId to = no_term;
    auto operator<=>(const Flow&) const = default;
};

/// Which terms are computed from which. A loop's variables and results depend on its tests too, but the mere
/// fact that it has ended depends on nothing.
class Dependence {
public:
    using Marks = std::vector<bool>;  ///< by term
    /// Whether a search goes on beyond a term that it has come to. It always does if this is empty.
    using Passes = std::function<bool(TermId)>;

    explicit Dependence(const Terms& terms, std::span<const Flow> flows = {});

    /// The terms themselves, and all that is computed from them. Any no_term is skipped.
    Marks users_of(std::span<const TermId> terms, const Passes& passes = {}) const;
    /// The terms themselves, and all that they are computed from.
    Marks sources_of(std::span<const TermId> terms, const Passes& passes = {}) const;

private:
    std::vector<std::vector<TermId>> users_;
    std::vector<std::vector<TermId>> sources_;
};

/// The conditions that decide whether, and how often, code in `loop` with that `reach` runs.
std::vector<TermId> controls_of(const Terms& terms, TermId reach, LoopId loop);

}  // namespace pixvet
