#include "runtime/borrowing.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "device/memory.hpp"
#include "runtime/ends.hpp"
#include "runtime/lowered_launch.hpp"

namespace pixvet {
namespace {

/// 0 unless the kernel is one of pixvet's own, which write nothing between rows.
int alignment_for(const CheckedLaunch& checked, MemoryId memory) {
    const Summary& summary = checked.summary();
    int alignment = 1;
    for (int index = 0; index < std::ssize(summary.signature.parameters); ++index) {
        const std::string& name = summary.signature.parameters[index].name;
        const auto* buffer = checked.launch().find<BufferArgument>(name);
        if (buffer == nullptr || buffer->memory != memory) continue;
        if (!summary.is_own || checked.needs_writing_back() ||
            summary.signature.find(name + "_pitch") == nullptr)
            return 0;
        for (const MemoryAccess& access : summary.memory_accesses)
            if (summary.objects[access.object].parameter == index)
                alignment = std::max(alignment, access.alignment);
    }
    return alignment;
}

}  // namespace

Borrower::Borrower(Runner& runner, const Schedule& schedule, const Schedule& unplaced) : runner_(runner) {
    std::set<MemoryId> copied;  // the allocations of fills and conversions
    for (const ScheduledStage& stage : schedule.stages) {
        for (const Step& step : stage.steps) {
            if (const auto* launch = std::get_if<CheckedLaunch>(&step)) steps_.push_back(launch);
            if (const auto* fill = std::get_if<Fill>(&step)) copied.insert(fill->memory);
            if (const auto* copy = std::get_if<Conversion>(&step)) copied.insert({copy->from, copy->to});
        }
    }
    const auto add = [&](MemoryId allocation, MemoryId planned, bool is_output) {
        if (std::holds_alternative<BufferPlan>(schedule.memory[allocation]))
            return void(ends_.emplace_back(End{planned, {Storage::buffer, {}}, is_output}).alignment = 0);
        const auto& storage = std::get<Storage>(schedule.memory[allocation]);
        End& end = ends_.emplace_back(End{memory_id(number_of(planned), storage.kind), storage, is_output});
        if (storage.kind == Storage::image || copied.contains(allocation)) end.alignment = 0;
        for (const CheckedLaunch* launch : steps_)
            end.alignment = std::lcm(end.alignment, alignment_for(*launch, end.memory));
    };
    for (std::size_t i = 0; i < schedule.inputs.size(); ++i)
        add(schedule.inputs[i].memory, unplaced.inputs[i].memory, false);
    for (std::size_t i = 0; i < schedule.outputs.size(); ++i)
        add(schedule.outputs[i].memory, unplaced.outputs[i].memory, true);
}

bool Borrower::suits(const End& end, const ImageView& view, Order packing) const {
    const auto row_bytes = static_cast<std::ptrdiff_t>(view.info.row_bytes());
    // Another driver may work on a copy, and would write it back between the rows too.
    const bool takes_stride =
        is_pocl(runner_.device_info()) ? view.stride >= row_bytes : view.stride == row_bytes;
    const bool holds_a_register = row_bytes >= Pass::row_alignment && view.info.size.width >= widest_block;
    return end.alignment > 0 && reinterpret_cast<std::uintptr_t>(view.data) % end.alignment == 0 &&
           takes_stride &&
           view.stride % std::lcm<std::int64_t>(end.alignment, counted_bytes(end.storage)) == 0 &&
           holds_a_register && end.storage.has_pixels_of(view, packing) &&
           std::ssize(span_of(view)) <= NDRange::most_items;
}

std::vector<std::optional<Loan>> Borrower::borrow(std::span<const std::optional<ImageView>> views,
                                                  Order packing) {
    std::vector<std::optional<Loan>> loans(ends_.size());
    Strides wanted;
    for (std::size_t i = 0; i < ends_.size(); ++i) {
        if (!views[i] || !suits(ends_[i], *views[i], packing)) continue;
        // An output that is copied afterwards may be an input's memory.
        const auto overlaps = [&](const std::optional<ImageView>& other) {
            return other && &other != &views[i] && may_share_memory(*other, *views[i]);
        };
        if (std::ranges::any_of(ends_[i].is_output ? views : views.first(i), overlaps)) continue;
        loans[i] = {ends_[i].memory, *views[i], ends_[i].is_output};
        wanted[ends_[i].memory] = views[i]->stride;
    }
    if (wanted != wanted_) prove(wanted);
    for (std::optional<Loan>& loan : loans)
        if (loan && !proven_.contains(loan->memory)) loan.reset();
    return loans;
}

/// Leaves out the images of each launch that is not proven for them.
void Borrower::prove(const Strides& wanted) {
    Strides strides = wanted;
    std::map<std::size_t, CheckedLaunch> launches;
    for (std::size_t i = 0; i < steps_.size();) {
        const std::vector<MemoryUse> uses = uses_of(*steps_[i]);
        if (std::ranges::none_of(uses, [&](const MemoryUse& use) { return strides.contains(use.memory); })) {
            ++i;
        } else if (std::optional<CheckedLaunch> checked = with_strides(*steps_[i], strides)) {
            launches.emplace(i++, std::move(*checked));
        } else {
            for (const MemoryUse& use : uses) strides.erase(use.memory);
            launches.clear();
            i = 0;
        }
    }
    wanted_ = wanted;
    proven_ = std::move(strides);
    launches_ = std::move(launches);
}

std::optional<CheckedLaunch> Borrower::with_strides(const CheckedLaunch& checked, const Strides& strides) {
    Launch launch = checked.launch();
    for (auto& [name, argument] : launch.arguments) {
        auto* buffer = std::get_if<BufferArgument>(&argument);
        if (buffer == nullptr || !buffer->memory || !strides.contains(*buffer->memory)) continue;
        const Storage& storage = std::ranges::find(ends_, *buffer->memory, &End::memory)->storage;
        const std::int64_t stride = strides.at(*buffer->memory);
        buffer->bytes = stride * (storage.size.height - 1) + static_cast<std::int64_t>(storage.row_bytes());
        const auto set = [&, &image = name](const char* suffix, std::int64_t value) {
            std::get<NumberArgument>(launch.arguments.at(image + suffix)).lanes = {
                static_cast<std::uint64_t>(value)};
        };
        const bool is_lowered = launch.arguments.contains(name + "_count");
        set("_pitch", is_lowered ? stride / counted_bytes(storage) : stride);
        if (is_lowered) set("_count", buffer->bytes / counted_bytes(storage));
    }
    if (launch == checked.launch()) return checked;
    launch.trusted = false;
    try {
        CheckedLaunch proven = runner_.checker_of(checked).admit(std::move(launch));
        if (!proven.needs_writing_back()) return proven;
    } catch (const RefusedError&) {  // NOLINT(bugprone-empty-catch): it counts on padding, so it gets a copy
    }
    return std::nullopt;
}

}  // namespace pixvet
