#include "runtime/loaded_schedule.hpp"

#include <utility>

namespace pixvet {
namespace {

cl::Buffer allocate_table(Device& device, const BufferPlan& plan) {
    return device.watch(
        "an allocation", [&context = device.context(), bytes = plan.bytes, data = plan.contents]() mutable {
            return data.empty()
                       ? cl::Buffer(context, CL_MEM_READ_WRITE, bytes)
                       : cl::Buffer(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, bytes, data.data());
        });
}

/// The specification brings the host's memory up to date only for a mapping.
void post_hand_back(Device& device, const SharedMemory& memory) {
    device.post("a download", [memory](const cl::CommandQueue& queue) {
        const cl::Buffer buffer(memory->get(), true);
        queue.enqueueUnmapMemObject(
            buffer, queue.enqueueMapBuffer(buffer, CL_FALSE, CL_MAP_READ, 0, buffer.getInfo<CL_MEM_SIZE>()));
    });
}

}  // namespace

void LoadedSchedule::set_up(BufferPool& pool, bool may_repack) {
    allocate(pool);
    for (const StoredImage& input : schedule_.inputs)
        if (std::optional<Gateway>& end = inputs_.emplace_back(); !input.info.array)
            end.emplace(runner_, pool, image(input.memory), input.info, Way::to_device, may_repack);
    for (const StoredImage& output : schedule_.outputs)
        if (std::optional<Gateway>& end = outputs_.emplace_back(); !output.info.array)
            end.emplace(runner_, pool, image(output.memory), output.info, Way::to_host, may_repack);
    for (auto* ends : {&inputs_, &outputs_})
        for (std::optional<Gateway>& end : *ends)
            if (end) end->set_up();
    add_commands();
}

void LoadedSchedule::allocate(BufferPool& pool) {
    for (const Allocation& wanted : schedule_.memory) {
        if (const auto* storage = std::get_if<Storage>(&wanted))
            memory_.push_back(
                images_.try_emplace(std::ssize(memory_), device_, *storage, &pool).first->second.memory());
        else
            memory_.push_back(allocate_table(device_, std::get<BufferPlan>(wanted)));
    }
    for (const MemoryId id : schedule_.allocation_of)
        by_plan_.push_back(id == StoredImage::nowhere ? cl::Memory() : memory_[id]);
    // A driver may find that it has no room only at the first use, and for a tail's that would be too late.
    if (!tiles_.collected().empty() && !device_.info().shares_memory)
        for (const auto& [id, image] : images_) image.fill(0);
}

void LoadedSchedule::add_commands() {
    std::size_t launches = 0;
    for (const ScheduledStage& stage : schedule_.stages) {
        for (std::size_t step = 0; step < stage.steps.size(); ++step) {
            Command& command = commands_.emplace_back(milliseconds_.size(), step, launches);
            if (const auto* checked = std::get_if<CheckedLaunch>(&stage.steps[step]))
                command.dispatch.emplace(tiles_.dispatch(launches++, *checked, by_plan_));
            const auto* copy = std::get_if<Conversion>(&stage.steps[step]);
            if (copy == nullptr) continue;
            const Storage& from = image(copy->from).storage();
            const Storage& to = image(copy->to).storage();
            if (from.stored_channels() != to.stored_channels())
                command.repack.emplace(runner_, from.size, from.depth, from.stored_channels(),
                                       to.stored_channels());
        }
        milliseconds_.emplace_back(stage.steps.size());
    }
}

void LoadedSchedule::upload(std::size_t index, const ImageView& view, const ImagePart& part, Order packing) {
    if (!view.info.array) return input(index).upload(view, part, packing);
    std::vector<std::byte> bytes;
    for (int y = 0; y < view.info.size.height; ++y)
        bytes.insert(bytes.end(), view.row(y), view.row(y) + view.info.row_bytes());
    device_.post("an upload", [memory = memory_.at(schedule_.inputs.at(index).memory),
                               bytes = std::move(bytes)](const cl::CommandQueue& queue) {
        queue.enqueueWriteBuffer(cl::Buffer(memory(), true), CL_TRUE, 0, bytes.size(), bytes.data());
    });
}

void LoadedSchedule::read_array(MemoryId id, const MutableView& rows) {
    const std::size_t row_bytes = rows.info.row_bytes();
    // A read that times out must have memory of its own to go on writing to.
    const std::vector<std::byte> bytes = device_.watch(
        "a download",
        [&queue = device_.queue(), &memory = memory_.at(id), count = row_bytes * rows.info.size.height] {
            std::vector<std::byte> read(count);
            queue.enqueueReadBuffer(cl::Buffer(memory(), true), CL_TRUE, 0, count, read.data());
            return read;
        });
    for (int y = 0; y < rows.info.size.height; ++y)
        std::copy_n(&bytes[y * row_bytes], row_bytes, rows.row(y));
}

void LoadedSchedule::borrow(std::span<const std::optional<Loan>> loans,
                            const std::map<std::size_t, CheckedLaunch>& launches) {
    written_loans_.clear();
    std::vector<cl::Memory> memory = by_plan_;
    for (const std::optional<Loan>& loan : loans) {
        if (!loan) continue;
        const std::span<const std::byte> bytes = span_of(loan->view);
        const SharedMemory wrapped = share(cl::Buffer(
            device_.context(), CL_MEM_USE_HOST_PTR | (loan->is_output ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY),
            bytes.size(), const_cast<std::byte*>(bytes.data())));
        device_.keep(wrapped);
        memory[loan->memory] = *wrapped;
        // PoCL's CPU device works on the very memory.
        if (loan->is_output && !is_pocl(device_.info())) written_loans_.push_back(wrapped);
    }
    for (Command& command : commands_) {
        if (!command.dispatch) continue;
        const auto borrowing = launches.find(command.launch);
        const bool was_borrowing = std::exchange(command.is_borrowing, true);
        if (borrowing != launches.end())
            command.dispatch->rebind(borrowing->second, memory);
        else if (was_borrowing)
            command.dispatch->rebind(std::get<CheckedLaunch>(step_of(command)), memory);
        command.is_borrowing = borrowing != launches.end();
    }
}

void LoadedSchedule::post(const Tile& tile, const RunState& state, bool timed,
                          std::optional<std::size_t> stage) {
    if (stage.value_or(0) == 0) failure_.reset();
    for (Command& command : commands_) {
        if (stage && command.stage != *stage) continue;
        if (command.dispatch) {
            command.dispatch->set_frame(state.frame);
            command.dispatch->set_packing(state.packing);
        }
        if (command.dispatch ? tiles_.move(command.launch, *command.dispatch, tile)
                             : tiles_.prepares(command.launch, tile))
            post(command, state, timed ? &command.done : nullptr);
    }
    for (const SharedMemory& memory : std::exchange(written_loans_, {})) post_hand_back(device_, memory);
}

void LoadedSchedule::post(Command& command, const RunState& state, cl::Event* done) {
    if (command.dispatch) return command.dispatch->enqueue(done);
    if (const auto* copy = std::get_if<Conversion>(&step_of(command))) {
        if (!command.repack) return image(copy->to).copy_from(image(copy->from), done);
        return command.repack->enqueue(image(copy->from).rows(), image(copy->to).rows(),
                                       state.packing == Order::bgr, done);
    }
    const auto& fill = std::get<Fill>(step_of(command));
    if (images_.contains(fill.memory))
        return image(fill.memory).fill(fill.with_marker ? state.marker : 0, done);
    device_.post("a fill", [&filled = memory_[fill.memory], done](const cl::CommandQueue& queue) {
        const cl::Buffer buffer(filled(), true);
        queue.enqueueFillBuffer(buffer, cl_uchar{0}, 0, buffer.getInfo<CL_MEM_SIZE>(), nullptr, done);
    });
}

void LoadedSchedule::finish() {
    try {
        if (!device_.is_idle()) device_.finish();
    } catch (const RefusedError& error) {
        failure_ = error;
    }
    add_times();
    // It takes all, so that none is left for the next run.
    for (Command& command : commands_) {
        if (!command.dispatch) continue;
        const FilterUse& use = schedule_.stages[command.stage].use;
        const std::optional<RefusedError> error =
            command.dispatch->take_failure(use.entry->source != nullptr);
        if (error && !failure_) failure_ = error->in_stage(use.text);
    }
    if (failure_) throw RefusedError(*failure_);
}

/// A copy may be two commands, so its time is counted from the end of the step before it.
void LoadedSchedule::add_times() {
    std::optional<cl_ulong> before;
    for (Command& command : commands_) {
        const cl::Event done = std::exchange(command.done, {});
        if (done() == nullptr) continue;
        const cl_ulong start =
            before && !command.dispatch ? *before : done.getProfilingInfo<CL_PROFILING_COMMAND_START>();
        before = done.getProfilingInfo<CL_PROFILING_COMMAND_END>();
        milliseconds_[command.stage][command.step] +=
            1e-6 * static_cast<double>(*before - std::min(start, *before));
    }
}

}  // namespace pixvet
