#include "check/symbolic/algebra.hpp"

#include <algorithm>

#include "check/symbolic/example.hpp"

namespace pixvet {

Algebra::Algebra(const Summary& summary, const GroupTerms& group, const Prover& prover)
    : summary_(summary), group_(group), atoms_(summary, group, prover) {}

void Algebra::spend(std::int64_t steps) {
    if (share_.exhausted()) throw TooComplex();
    share_.spend(steps);
    total_.spend(steps);
}

Path& Algebra::path(TermId condition) {
    if (const auto known = paths_.find(condition); known != paths_.end()) return known->second;
    Path made(*this, condition);
    return paths_.try_emplace(condition, std::move(made)).first->second;
}

std::optional<Needs> Algebra::refute(TermId reach, TermId fault) {
    return attempt([&] { return path(reach).establish_by_cases(fault, false); });
}

bool Algebra::is_plausible(const Need& need) {
    // A larger one comes from the limits of a type, and not from the kernel.
    constexpr Wide largest_usual_factor = 1 << 25;
    // Nobody could tell whether a longer one holds.
    const int longest = atoms_.is_buffer_size(atoms_.top(need.value)) ? 10 : 4;
    const auto is_small = [](const Polynomial::Part& part) {
        return magnitude(part.factor) <= largest_usual_factor;
    };
    const auto [known, is_new] = plausible_.try_emplace(need);
    if (is_new)
        known->second = atoms_.length(need.value) <= longest &&
                        std::ranges::all_of(need.value.parts(), is_small) && find_example(atoms_, {need});
    return known->second;
}

}  // namespace pixvet
