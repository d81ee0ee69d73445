#pragma once

#include <memory>

#include "compiler/passes/interior.hpp"
#include "compiler/passes/pairs.hpp"

namespace pixvet::lower {

/// A function that fills tables: a block of entries of each from x on, for each x up to `entries`.
struct TableFill {
    Function* function = nullptr;
    int entries = 0;
};

/// Of bytes, a cache line.
constexpr int wide_vectors = 4;

/// What the passes make of a stage's pixel function, for the work-items far from the border.
struct Block {
    enum Kind { main, exterior, wide };

    unsigned unroll_limit = Interior::most_unrolled;
    Kind kind = main;
    bool is_light = false;         ///< it does so little that its clamps take most of its time
    Function* wider = nullptr;     ///< does `wide_vectors` times as many work-items
    Function* fallback = nullptr;  ///< another block of the same shape, to try if this one declines
    std::unique_ptr<Interior> interior;
    Function* function = nullptr;
    Interior::RowFacts row_facts;
    Pairs pairs;
    std::map<const llvm::CallInst*, Step> sure_loads;  ///< that each work-item makes, at a fixed distance
    bool is_flat = false;                              ///< no branch differs within a row
    std::vector<TableFill> tables;
    LoweredStage shape;

    /// The work-items that it does on a CPU, once it is vectorised.
    int run() const { return widest_block * (kind == wide ? wide_vectors : 1); }
};

/// A part that is not inlined, with those that are inlined in it.
struct Stage {
    PixelFunction pixel;
    std::vector<int> rings;  ///< that it fills; none for the last
    Block block;
    std::optional<int> window;  ///< its part, if it is one. Then it has no functions
};

}  // namespace pixvet::lower
