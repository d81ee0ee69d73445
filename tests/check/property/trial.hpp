#pragma once

#include "check/checker.hpp"
#include "families.hpp"
#include "interpreter.hpp"

namespace pixvet::property {

/// A generated kernel, what it really does, and what the checker says of it.
struct Trial {
    Kernel kernel;
    std::vector<Outcome> truths;  ///< for each of some fills of its data
    Report report;                ///< for text that is written back, in which signed overflow wraps
    Report report_as_written;

    /// The first outcome that has a fault, or null.
    const Outcome* first_faulty() const;

    /// All that is needed to repeat it with `pixvet check`.
    std::string describe() const;
};

Launch launch_of(const Kernel& kernel);

/// Gives `visit` that many trials, which sample_seed() chooses.
void for_each_trial(Family family, int count,
                    const std::function<void(const Trial&, const Checker&, const Solver&)>& visit);

}  // namespace pixvet::property
