#pragma once

#include <optional>

#include "graph/operations/tuned/rows.hpp"

namespace pixvet::operations {

/// What one work-item of kernels/tuned/gpu_tile.h makes, and how far beyond that it reads.
struct Tile {
    int bytes = 16;  ///< of each row that it reads. One instruction moves at most 16
    int rows = 1;
    Size radius;
};

/// The width of a tile that has at least two pixels of floats or four of integers, so that its halo does not
/// dwarf it.
int tile_bytes(const Rows& rows);

/// `tile`, with as many of its rows as leave its window in the device's registers; none if that is under two.
std::optional<Tile> fit(const Plan& plan, const Rows& rows, Tile tile);

/// Whether the device has a CPU's vector registers, and so only stands in for a GPU. It gets the portable
/// form of each instruction, whatever capability the plan is for.
inline bool is_stand_in(const Hardware& hardware) {
    return hardware.vector_bytes >= 32;
}

/// Whether the GPU kernels have the border right this far beyond the edges.
bool is_within_reach(const Rows& rows, Size radius);

/// Defines the macros of kernels/tuned/gpu_instructions.h.
Pass& define_instructions(Pass& pass, const Hardware& hardware);

/// Adds a launch with the macros and the arguments of kernels/tuned/gpu_rows.h.
Pass& launch_on_gpu(Plan& plan, const Rows& rows, const Kernel& kernel, Size radius, Depth from, Depth to);

/// Adds a launch with a work-item for each tile.
Pass& launch_tiles(Plan& plan, const Rows& rows, const Kernel& kernel, const Tile& tile, Depth from,
                   Depth to);

}  // namespace pixvet::operations
