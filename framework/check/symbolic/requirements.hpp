#pragma once

#include "check/symbolic/algebra.hpp"
#include "check/symbolic/example.hpp"

namespace pixvet {

/// The needs that a kernel's proofs rest on. Some everyday launch meets them all, and the contracts too.
class Requirements {
public:
    using Namer = std::function<std::string(Input)>;

    /// The example also meets what is `assumed`.
    Requirements(Algebra& algebra, const Needs& assumed);

    /// Whether an example was found for the contracts and the assumptions. If not, it is for the needs alone.
    bool suits_contracts() const { return suits_contracts_; }
    const Example& example() const { return example_; }
    /// One that meets these too.
    std::optional<Example> example_with(const Needs& needs) const;

    bool has(const Needs& needs) const;
    /// They are needed where `reach` holds. Returns false, and changes nothing, if no example is left.
    bool add(const Needs& needs, TermId reach = no_term);

    /// Whether one names such an input.
    bool mention(const std::function<bool(Input)>& is_wanted) const;

    /// As contracts, without those that follow from the others.
    std::vector<std::string> spell(const Namer& name) const;

private:
    /// Tests of single arguments, such as `mode == 2`, with their outcomes.
    using Modes = std::set<std::pair<TermId, bool>>;

    Modes modes_of(TermId reach) const;
    std::map<Need, Modes> essential() const;

    Algebra& algebra_;
    Needs given_;
    std::map<Need, Modes> needs_;
    Example example_;
    bool suits_contracts_ = false;
};

}  // namespace pixvet
