#pragma once

#include "device/memory.hpp"
#include "runtime/dispatch.hpp"
#include "runtime/tile/tile_schedule.hpp"
#include "runtime/tile/tiling.hpp"

namespace pixvet {

/// What the device does at once.
struct Tile {
    std::vector<ImagePart> inputs;
    /// By output, or by collected image if a tail is to follow.
    std::vector<ImagePart> made;
    TileBounds bounds;
    std::vector<Rect> regions;  ///< by the plan's image
};

/// A chain's plan, cut into a grid of tiles that fit the device. Whole images are a grid of one tile. It is
/// for one thread at a time, and refers to itself.
class TilePlan {
public:
    /// Builds the kernels. Throws RefusedError, naming the stage and the cause, if tiles are needed and the
    /// chain cannot be tiled. The runner and the plan must outlive this.
    TilePlan(Runner& runner, const ChainPlan& plan, const TileSettings& settings);
    TilePlan(const TilePlan&) = delete;
    TilePlan& operator=(const TilePlan&) = delete;
    ~TilePlan() = default;

    const Schedule& schedule() const { return tiles_.schedule; }
    /// What the host holds between the tiles and the tail.
    const std::vector<StoredImage>& collected() const { return tiles_.collected; }
    /// Nothing for whole images.
    const std::optional<Tiling>& tiling() const { return tiling_; }

    Size count() const { return tiling_ ? tiling_->count : Size{1, 1}; }
    Tile tile(int column, int row) const;
    /// The last tile, if there are collected images. It makes the outputs.
    Tile tail() const;

    /// When each row of tiles needs an input's rows.
    RowNeeds needs(std::size_t input) const;
    /// How many of an output's rows are complete after a row of tiles.
    int rows_made(std::size_t output, int row) const;
    /// How many of them are in memory at once, if one row of tiles is written while the next is made.
    int rows_held(std::size_t output) const;

    // `launch` counts the schedule's steps that are launches.

    Dispatch dispatch(std::size_t launch, const CheckedLaunch& checked,
                      std::span<const cl::Memory> memory) const;
    /// Returns false if the launch has no part in this tile.
    bool move(std::size_t launch, Dispatch& dispatch, const Tile& tile);
    /// Whether the fills and copies before the launch belong to this tile.
    bool prepares(std::size_t launch, const Tile& tile) const;

private:
    bool cut(const TileSettings& settings, const Capacity& capacity, bool may_be_whole);
    void describe();
    Tile tile_of(TileBounds bounds) const;

    Runner& runner_;
    const ChainPlan& plan_;
    TileSchedule tiles_;
    // None of these is there for whole images.
    std::optional<BoundsInference> inference_;
    std::optional<TileChoice> choice_;
    std::optional<Tiling> tiling_;
};

}  // namespace pixvet
