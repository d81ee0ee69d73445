#pragma once

#include "compiler/passes/stage.hpp"

// The passes that make a stage's block. lower.cpp has their order.

namespace pixvet::lower {

/// Begins the block as the pixel function's Interior.
void partition_borders(Unit& unit, Stage& stage);

/// Makes the block's divisions, and its accesses of buffers and arrays, safe wherever they are. Finds its
/// bounds.
void make_speculable(Unit& unit, Stage& stage);

/// Sets `is_flat` if the block can be vectorised after that.
void flatten_branches(Unit& unit, Stage& stage);

/// For a flat block, and for its tables.
void vectorise_block(Unit& unit, Stage& stage);

/// Has a GPU's work-item make several columns and rows, which share their loads.
void unroll_and_jam(Unit& unit, Stage& stage);

/// Lowers all of a function's markers that are left, one pixel at a time.
void lower_markers(Unit& unit, Function& function);

/// Has the block return false, having written nothing, if its work-items turn out to be too near the border.
void add_verdict(Unit& unit, Stage& stage);

/// Whether unrolling has made a block that a driver would take too long to build.
bool is_unrolled_too_far(const Unit& unit, const Block& block);

}  // namespace pixvet::lower
