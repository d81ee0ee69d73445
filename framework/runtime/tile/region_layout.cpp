#include "runtime/tile/region_layout.hpp"

#include <fmt/core.h>

#include <numeric>

#include "image/names.hpp"

namespace pixvet {
namespace {

/// A stencil's region has its corner at a multiple of this, so that sums which pixels share are made in one
/// order.
constexpr Size stencil_step{64, 16};

}  // namespace

RegionLayout::RegionLayout(const ChainPlan& plan, const BoundsInference& inference)
    : leaders_(plan.memory.size()), shapes_(plan.memory.size()) {
    std::iota(leaders_.begin(), leaders_.end(), 0);
    for (const StencilUse& stencil : plan.stencils)
        for (const TiledLaunch& launch :
             std::span(inference.launches()).subspan(stencil.first, stencil.count))
            for (const ImageParameter& image : launch.images)
                leaders_[image.image] = leaders_[*stencil.input.number];
    for (std::size_t image = 0; image < shapes_.size(); ++image) {
        const auto* storage = std::get_if<Storage>(&plan.memory[image]);
        shapes_[image].whole = storage != nullptr ? storage->size : Size{1, 1};
    }
    for (const auto& [launch, lowered] : plan.lowered)
        for (const LoweredImage& image : lowered.fused.images)
            shapes_[leaders_[number_of(image.memory)]].step.width = widest_block;
    for (const StencilUse& stencil : plan.stencils)
        shapes_[leaders_[*stencil.input.number]].step = stencil_step;
    for (std::size_t image = 0; image < shapes_.size(); ++image) grow(image, {1, 1});
    for (const TiledLaunch& launch : inference.launches()) {
        for (const ImageParameter& image : launch.images) {
            const Size whole = shapes_[image.image].whole;
            if (image.is_buffer)
                grow(leaders_[image.image], {whole.width, image.is_whole ? whole.height : 1});
        }
    }
    for (const std::size_t image : inference.cut().whole) {
        grow(leaders_[image], shapes_[image].whole);
        shapes_[leaders_[image]].is_for_tail = true;
    }
    find_storage(plan);
}

void RegionLayout::find_storage(const ChainPlan& plan) {
    std::set<MemoryId> ids;
    for (const ScheduledStage& stage : plan.schedule.stages)
        for (const Step& step : stage.steps)
            if (const auto* launch = std::get_if<CheckedLaunch>(&step))
                for (const MemoryUse& use : uses_of(*launch))
                    if (std::holds_alternative<Storage>(plan.memory[number_of(use.memory)]))
                        ids.insert(use.memory);
    for (const MemoryId id : ids)
        stored_.emplace_back(number_of(id), std::get<Storage>(plan.memory[number_of(id)])).second.kind =
            kind_of(id);
}

void RegionLayout::grow(std::size_t leader, Size size) {
    // Then a region that ends with its image begins at a multiple of the step too.
    const auto side = [](int wanted, int whole, int step) {
        return wanted >= whole ? whole : wanted + (whole - wanted) % step;
    };
    Shape& shape = shapes_[leader];
    shape.size = {side(std::max(shape.size.width, size.width), shape.whole.width, shape.step.width),
                  side(std::max(shape.size.height, size.height), shape.whole.height, shape.step.height)};
}

std::vector<Rect> RegionLayout::extents(const TileBounds& bounds) const {
    std::vector<Rect> all(shapes_.size());
    for (std::size_t image = 0; image < all.size(); ++image) {
        Rect& extent = all[leaders_[image]];
        extent = hull(extent, bounds.touched[image]);
        if (extent.empty()) extent = {};
        extent.left -= extent.left % shapes_[leaders_[image]].step.width;
        extent.top -= extent.top % shapes_[leaders_[image]].step.height;
    }
    return all;
}

void RegionLayout::hold(const TileBounds& bounds) {
    const std::vector<Rect> all = extents(bounds);
    for (std::size_t leader = 0; leader < all.size(); ++leader) grow(leader, all[leader].size());
}

void RegionLayout::hold_whole_images() {
    for (Shape& shape : shapes_) shape.size = shape.whole;
}

std::vector<Rect> RegionLayout::place(const TileBounds& bounds) const {
    const std::vector<Rect> all = extents(bounds);
    std::vector<Rect> regions;
    regions.reserve(leaders_.size());
    for (const std::size_t leader : leaders_) {
        const auto& [whole, step, size, is_for_tail] = shapes_[leader];
        const std::int64_t left = std::min<std::int64_t>(all[leader].left, whole.width - size.width);
        const std::int64_t top = std::min<std::int64_t>(all[leader].top, whole.height - size.height);
        regions.push_back({left, top, left + size.width, top + size.height});
        if (!holds(regions.back(), all[leader])) throw std::logic_error("a region has no room for a tile");
    }
    return regions;
}

std::int64_t RegionLayout::bytes() const {
    std::int64_t sum = 0;
    for (auto [image, storage] : stored_) {
        storage.size = size(image);
        sum += static_cast<std::int64_t>(storage.bytes());
    }
    return sum;
}

std::int64_t RegionLayout::head_bytes() const {
    RegionLayout head = *this;
    std::erase_if(head.stored_, [&](const auto& one) { return shapes_[leaders_[one.first]].is_for_tail; });
    return head.bytes();
}

std::string RegionLayout::excess(const Capacity& capacity) const {
    std::vector<Allocation> memory;
    for (auto [image, storage] : stored_) {
        storage.size = size(image);
        // A lowered kernel counts in 32 bits.
        if (Rect::of(storage.size).area() > NDRange::most_items || !is_countable(storage))
            return fmt::format("an image on the device would be {}, which is too large for one launch",
                               to_string(storage.size));
        memory.emplace_back(storage);
    }
    return capacity.excess(memory);
}

}  // namespace pixvet
