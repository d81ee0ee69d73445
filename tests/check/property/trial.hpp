#pragma once

#include "check/diagnostic.hpp"
#include "families.hpp"
#include "interpreter.hpp"

namespace pixvet::property {

/// A generated kernel, what it really does, and what the checker says of it.
struct Trial {
    Kernel kernel;
    Outcome truth;
    Report report;

    /// All that is needed to repeat it with `pixvet check`.
    std::string describe() const;
};

/// Gives `visit` that many trials, which sample_seed() chooses.
void for_each_trial(Family family, int count, const std::function<void(const Trial&)>& visit);

}  // namespace pixvet::property
