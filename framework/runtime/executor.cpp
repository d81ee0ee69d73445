#include "runtime/executor.hpp"

#include <algorithm>
#include <cstring>

namespace pixvet {
namespace {

template <class End>
std::optional<ImageView> host_view(const End& end) {
    return end.index() == 0 ? std::optional<ImageView>(std::get<0>(end)) : std::nullopt;
}

template <class End>
std::optional<Order> order_of_rgb(std::span<const End> ends, const std::vector<StoredImage>& stored) {
    for (std::size_t i = 0; i < ends.size(); ++i)
        if (stored[i].info.layout == Layout::rgb && !stored[i].info.array)
            return std::visit([](const auto& view) { return view.order; }, ends[i]);
    return std::nullopt;
}

}  // namespace

GridExecutor::GridExecutor(Runner& runner, const ChainPlan& plan, const TileSettings& settings)
    : device_(runner.device()),
      plan_(plan),
      tiles_(runner, plan, settings),
      loaded_(runner, tiles_),
      is_uploaded_(plan.schedule.inputs.size()) {
    for (const StoredImage& target : tiles_.collected()) collected_.emplace_back(target.info);
    if (!tiles_.tiling() && device_.info().kind == DeviceInfo::cpu && device_.info().shares_memory)
        borrower_.emplace(runner, tiles_.schedule(), plan.schedule);
}

void GridExecutor::set_up(BufferPool& pool) {
    loaded_.set_up(pool, plan_.settings.optimize && device_.info().kind != DeviceInfo::other);
}

bool GridExecutor::is_sure_to_end() const {
    return !device_.info().cuts_loops && !Device::has_any_been_abandoned() &&
           plan_.longest_launch / Rect::of(tiles_.count()).area() <= device_.timeout();
}

void GridExecutor::begin(std::span<const InputEnd> inputs, std::span<const OutputEnd> outputs) {
    const Order packing = order_of_rgb(inputs, plan_.schedule.inputs)
                              .value_or(order_of_rgb(outputs, plan_.schedule.outputs).value_or(Order::rgb));
    if (packing != std::exchange(state.packing, packing)) is_uploaded_.assign(inputs.size(), false);
    for (std::vector<double>& times : loaded_.milliseconds()) std::ranges::fill(times, 0);
    has_written_ = writes_tiles_directly_ = false;
}

/// A launch on the caller's memory cannot be given up on.
GridExecutor::Loans GridExecutor::borrow(std::span<const InputEnd> inputs,
                                         std::span<const OutputEnd> outputs) {
    if (!borrower_) return {};
    const auto is_small = [](const StoredImage& image) {
        return image.info.row_bytes() * image.info.size.height < 8U << 20U;
    };
    if (!std::exchange(has_run_, true) && plan_.settings.may_run_once &&
        std::ranges::all_of(plan_.schedule.inputs, is_small) &&
        std::ranges::all_of(plan_.schedule.outputs, is_small))
        return {};
    std::vector<std::optional<ImageView>> views(inputs.size() + outputs.size());
    if (is_sure_to_end())
        std::ranges::transform(outputs,
                               std::ranges::transform(inputs, views.begin(), host_view<InputEnd>).out,
                               host_view<OutputEnd>);
    Loans loans = borrower_->borrow(views, state.packing);
    if (std::ranges::none_of(loans, &std::optional<Loan>::has_value)) loans.clear();
    return loans;
}

void GridExecutor::run_tile(const Tile& tile, std::span<const InputEnd> inputs,
                            std::span<const OutputEnd> outputs, const Loans& loans) {
    const auto is_lent = [&](std::size_t end) { return !loans.empty() && loans[end]; };
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        if (is_lent(i) || is_uploaded_[i]) continue;
        if (const auto* view = std::get_if<ImageView>(&inputs[i]))
            loaded_.upload(i, *view, tile.inputs[i], state.packing);
        else
            loaded_.input(i).copy(std::get<DeviceView>(inputs[i]), state.packing);
        is_uploaded_[i] = !tiles_.tiling();
    }
    if (!loans.empty() && (device_.is_adopted() || !device_.is_idle())) device_.finish();
    if (loans.empty())
        loaded_.borrow({}, {});
    else
        loaded_.borrow(loans, borrower_->launches());
    loaded_.post(tile, state, is_timed);
    if (!loans.empty() || writes_tiles_directly_) device_.run_unwatched(true);
    loaded_.finish();

    if (!collected_.empty() && !tile.bounds.is_tail) {
        for (std::size_t i = 0; i < collected_.size(); ++i)
            loaded_.image(tiles_.collected()[i].memory).download(collected_[i], tile.made[i], state.packing);
        return;
    }
    for (std::size_t i = 0; i < outputs.size(); ++i) {
        if (is_lent(inputs.size() + i)) continue;
        if (const StoredImage& stored = tiles_.schedule().outputs[i]; stored.info.array) {
            loaded_.read_array(stored.memory, std::get<MutableView>(outputs[i]));
        } else if (const auto* view = std::get_if<MutableView>(&outputs[i])) {
            loaded_.output(i).download(*view, tile.made[i], state.packing);
        } else {
            loaded_.output(i).copy(std::get<DeviceView>(outputs[i]), state.packing);
            device_.finish();
        }
        has_written_ = true;
    }
}

void GridExecutor::run_row(int row, std::span<const InputEnd> inputs, std::span<const OutputEnd> outputs) {
    for (int column = 0; column < tiles_.count().width; ++column)
        run_tile(tiles_.tile(column, row), inputs, outputs);
}

void GridExecutor::run_tail(std::span<const InputEnd> inputs, std::span<const OutputEnd> outputs) {
    if (collected_.empty()) return;
    for (std::size_t i = 0; i < collected_.size(); ++i)
        loaded_.image(tiles_.collected()[i].memory)
            .upload(collected_[i], ImagePart::all(collected_[i].info().size), state.packing);
    run_tile(tiles_.tail(), inputs, outputs);
}

void GridExecutor::run(std::span<const InputEnd> inputs, std::span<const OutputEnd> outputs,
                       const std::vector<bool>& kept) {
    begin(inputs, outputs);
    for (std::size_t i = 0; i < inputs.size(); ++i) is_uploaded_[i] = is_uploaded_[i] && kept[i];
    if (!tiles_.tiling()) return run_tile(tiles_.tile(0, 0), inputs, outputs, borrow(inputs, outputs));

    // A later tile may be stopped, or read what an earlier one has written over.
    std::vector<OutputEnd> made(outputs.begin(), outputs.end());
    for (std::size_t i = 0; i < made.size(); ++i) {
        auto& view = std::get<MutableView>(made[i]);
        const auto is_shared = [&](const InputEnd& input) {
            return may_share_memory(std::get<ImageView>(input), view);
        };
        if (is_sure_to_end() && std::ranges::none_of(inputs, is_shared)) {
            writes_tiles_directly_ = true;
            continue;
        }
        const MutableView spare = spares_.try_emplace(i, view.info).first->second;
        view = {spare.info, spare.data, spare.stride, view.order};
    }
    for (int row = 0; row < tiles_.count().height; ++row) run_row(row, inputs, made);
    run_tail(inputs, made);
    for (std::size_t i = 0; i < made.size(); ++i) {
        const auto& from = std::get<MutableView>(made[i]);
        const auto& to = std::get<MutableView>(outputs[i]);
        for (int y = 0; y < to.info.size.height && from.data != to.data; ++y)
            std::memcpy(to.row(y), from.row(y), to.info.row_bytes());
    }
}

void GridExecutor::run_later(std::span<const InputEnd> inputs, std::span<const OutputEnd> outputs) {
    begin(inputs, outputs);
    is_uploaded_.assign(inputs.size(), false);
    for (std::size_t i = 0; i < inputs.size(); ++i)
        loaded_.input(i).copy(std::get<DeviceView>(inputs[i]), state.packing);
    loaded_.borrow({}, {});
    loaded_.post(tiles_.tile(0, 0), state, false);
    for (std::size_t i = 0; i < outputs.size(); ++i)
        loaded_.output(i).copy(std::get<DeviceView>(outputs[i]), state.packing);
    device_.run_unwatched(false);
}

void GridExecutor::stream(std::vector<RowRing>& rings, const std::vector<RowSource>& inputs,
                          const std::vector<RowSink>& outputs) {
    const Schedule& schedule = tiles_.schedule();
    const int rows = tiles_.count().height;
    std::vector<RowNeeds> needs;
    std::vector<InputEnd> from;
    for (RowRing& ring : rings) {
        needs.push_back(tiles_.needs(needs.size()));
        from.emplace_back(ImageView(ring.view()));
    }
    std::vector<RowRing> results;
    std::vector<OutputEnd> to;
    to.reserve(schedule.outputs.size());
    for (const StoredImage& output : schedule.outputs)
        to.emplace_back(results.emplace_back(output.info, tiles_.rows_held(results.size())).view());
    begin(from, to);
    is_uploaded_.assign(inputs.size(), false);

    // The rows that no tile needs are read too, since they may be damaged.
    const auto read_for = [&](int row) {
        for (std::size_t i = 0; i < rings.size(); ++i)
            rings[i].pass_until(row < rows ? needs[i].end[row] : schedule.inputs[i].info.size.height,
                                inputs.at(i));
    };
    const auto write = [&](int row) {
        for (std::size_t i = 0; i < results.size(); ++i)
            results[i].pass_until(
                row < rows ? tiles_.rows_made(i, row) : schedule.outputs[i].info.size.height, outputs.at(i));
    };
    read_for(0);
    for (int row = 0; row < rows; ++row) {
        std::array others{start_thread([&] { read_for(std::min(row + 1, rows - 1)); }),
                          start_thread([&] { row > 0 ? write(row - 1) : void(); })};
        std::exception_ptr failure;
        try {
            run_row(row, from, to);
        } catch (...) {
            failure = std::current_exception();
        }
        for (std::future<void>& other : others)
            other.get();  // after a source's failure, no run may begin again
        if (failure) std::rethrow_exception(failure);
    }
    read_for(rows);
    run_tail(from, to);
    write(rows);
}

}  // namespace pixvet
