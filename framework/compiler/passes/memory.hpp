#pragma once

#include <llvm/IR/ValueHandle.h>

#include <map>
#include <set>

#include "compiler/passes/stored_image.hpp"

namespace pixvet::lower {

/// An access of one word of a pixel, where the next work-item's is of the next pixel.
struct RowAccess {
    int word = 0;
    int words = 1;
    Clamped pixel;  ///< of the row's first work-item
    int pixel_bytes = 0;
    bool is_triple = false;
    bool is_reversed = false;    ///< the next work-item's pixel is the one before, and `pixel` is the last's
    bool in_values = false;      ///< a vector takes the run's words as they lie, and `word` counts vectors
    llvm::WeakTrackingVH entry;  ///< if `pixel` is the start of a table of bytes: the place in it
};
using RowAccesses = std::map<const Value*, RowAccess>;

/// How the markers of loads and stores move their pixels. Any other takes one.
struct Moves {
    std::set<const Value*> in_rows;  ///< these get room for `run` pixels
    int run = 1;
    bool in_values = false;           ///< see treats_channels_alike()
    std::set<const Value*> reversed;  ///< loads in rows whose x goes down
    std::set<const Value*> permuted;  ///< look-ups in tables of bytes
    std::set<const Value*> in_pairs;  ///< loads that take two pixels of at most a word each
    /// Loads in rows that every work-item makes, at a fixed distance. Those of one image share a clamp.
    std::map<const llvm::CallInst*, Step> in_windows;
};

/// Returns the accesses of those in rows.
RowAccesses lower_pixel_accesses(Unit& unit, Function& function, const Moves& moves = {});

}  // namespace pixvet::lower
