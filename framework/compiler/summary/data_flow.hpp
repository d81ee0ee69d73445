#pragma once

#include <map>

#include "check/summary.hpp"
#include "compiler/summary/numeric_builtins.hpp"

namespace pixvet {

/// Where a kernel's values come from and go to, beyond what its terms show. Only the conclusions are kept.
struct DataFlow {
    struct Use {
        UnsetUse use;
        Lanes values;
        TermId counts = no_term;
        bool is_whole = false;  ///< it matters only if none of the values was set
    };

    std::vector<Use> uses;
    std::vector<Flow> flows;         ///< through calculations
    std::vector<Lanes> transferred;  ///< by memory access: the numbers that it moves; a whole struct is one
    std::map<TermId, TermId>
        cells;                     ///< by what a private array is known to hold: the load that it stands for
    std::map<int, Lanes> colours;  ///< by image access: what it writes
    /// A datum that is a function of some terms. Two with one `function` are equal if those are.
    struct Application {
        std::array<std::int64_t, 3> function{};
        Lanes arguments;
    };
    std::map<TermId, Application> applications;  ///< the pixels of inputs, and the results of built-ins
};

/// Draws those conclusions, and drops the terms that no rule needs.
void finish_summary(Builder& build, const DataFlow& flow, Summary& summary);

}  // namespace pixvet
