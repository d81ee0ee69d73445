#pragma once

#include <compare>
#include <map>
#include <optional>

#include "compiler/passes/analyses.hpp"
#include "compiler/passes/unit.hpp"

namespace pixvet::lower {

/// slope * position + the sizes, each times its factor + some number from `low` to `high`.
struct Affine {
    /// A lane of an argument.
    using Size = std::pair<unsigned, unsigned>;

    int position = -1;  ///< the number of its marker
    std::int64_t slope = 0;
    std::map<Size, std::int64_t> sizes;
    std::int64_t low = 0;
    std::int64_t high = 0;

    /// Whether its value fits an int, whatever the position and the sizes.
    bool is_small() const;
};

/// Nothing if the two have different positions.
std::optional<Affine> operator+(Affine a, const Affine& b);
Affine operator*(Affine a, std::int64_t factor);

/// Finds the forms of a function's integers.
class AffineForms {
public:
    AffineForms(const Unit& unit, Function& function) : unit_(unit), known_(function) {}

    /// A small form that is the operand, read with a sign, provided that none of those that this adds to
    /// `naturals` is negative.
    std::optional<Affine> of(const Instruction& user, unsigned operand, std::vector<Affine>& naturals);

    /// `value` less `origin`, if that is a small constant.
    std::optional<int> distance(Value* value, Value* origin);

    Analyses& analyses() { return known_; }

private:
    std::optional<Affine> of(const llvm::SCEV* expression, const llvm::BasicBlock* at,
                             std::vector<Affine>& naturals);
    std::optional<Affine> of_unknown(Value* value) const;

    const Unit& unit_;
    Analyses known_;
};

/// From a work-item's own pixel.
struct Step {
    int x = 0;
    int y = 0;
};

/// The loads or stores that are at a fixed distance from (x, y).
std::vector<std::pair<llvm::CallInst*, Step>> nearby(const Unit& unit, Function& function,
                                                     llvm::StringRef kind);

}  // namespace pixvet::lower
