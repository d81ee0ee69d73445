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
    std::vector<Flow> flows;          ///< through calculations
    std::vector<Lanes> transferred;   ///< by memory access: what it loads or stores, if that is numbers
    std::map<int, Lanes> colours;     ///< by image access: what it writes
    std::map<TermId, Lanes> read_at;  ///< the place of each pixel that is read from an input
};

/// Draws those conclusions, and drops the terms that no rule needs.
void finish_summary(Builder& build, const DataFlow& flow, Summary& summary);

}  // namespace pixvet
