#pragma once

#include "runtime/loaded_schedule.hpp"
#include "runtime/pipeline.hpp"
#include "runtime/tile/row_ring.hpp"

namespace pixvet {

/// Takes images through the tiles of one grid. Its functions throw as the runner's and the device's do, and
/// else have the contracts of a Pipeline's.
class GridExecutor {
public:
    /// Its arguments must outlive it.
    GridExecutor(Runner& runner, const ChainPlan& plan, const TileSettings& settings);

    /// As a LoadedSchedule's.
    void set_up(BufferPool& pool);

    const TilePlan& tiles() const { return tiles_; }
    LoadedSchedule& loaded() { return loaded_; }
    bool is_sure_to_end() const;

    /// These two are for the next run.
    RunState state;
    bool is_timed = false;

    /// `kept` says by input whether it has the pixels of the last run.
    void run(std::span<const InputEnd> inputs, std::span<const OutputEnd> outputs,
             const std::vector<bool>& kept);
    void run_later(std::span<const InputEnd> inputs, std::span<const OutputEnd> outputs);
    /// The rings have room for the rows that the tiles need, and may have their first rows already.
    void stream(std::vector<RowRing>& rings, const std::vector<RowSource>& inputs,
                const std::vector<RowSink>& outputs);

    /// Whether an output has had some of its pixels in the last run, so that it cannot begin again.
    bool has_written() const { return has_written_; }

private:
    using Loans = std::vector<std::optional<Loan>>;

    void begin(std::span<const InputEnd> inputs, std::span<const OutputEnd> outputs);
    Loans borrow(std::span<const InputEnd> inputs, std::span<const OutputEnd> outputs);
    void run_tile(const Tile& tile, std::span<const InputEnd> inputs, std::span<const OutputEnd> outputs,
                  const Loans& loans = {});
    void run_row(int row, std::span<const InputEnd> inputs, std::span<const OutputEnd> outputs);
    void run_tail(std::span<const InputEnd> inputs, std::span<const OutputEnd> outputs);

    Device& device_;
    const ChainPlan& plan_;
    TilePlan tiles_;
    LoadedSchedule loaded_;
    std::optional<Borrower> borrower_;
    std::vector<bool> is_uploaded_;        // by input
    std::vector<Image> collected_;         // since a launch may spoil the pixels around its own tile
    std::map<std::size_t, Image> spares_;  // by output, for those that tiles cannot write at once
    bool has_run_ = false;
    bool has_written_ = false;
    bool writes_tiles_directly_ = false;  // then a launch cannot be given up on
};

}  // namespace pixvet
