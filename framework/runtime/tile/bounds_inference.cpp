#include "runtime/tile/bounds_inference.hpp"

#include <fmt/core.h>

#include "image/names.hpp"
#include "runtime/lowered_range.hpp"

namespace pixvet {
namespace {

RefusedError untileable(const FilterUse& use, const std::string& why) {
    return RefusedError("cannot be tiled, since " + why).in_stage(use.text);
}

void require_separate_parts(const FilterUse& use, const CheckedLaunch& checked, const MemoryPlan& memory,
                            bool runs_once) {
    const Summary& summary = checked.summary();
    const auto at = [&](const Site& site) {
        return fmt::format("'{}' at {}:{}", summary.signature.name, site.where.file, site.where.line);
    };
    if (!summary.unmodelled.empty())
        throw untileable(use, fmt::format("{} has code that the checker does not model: {}",
                                          at(summary.unmodelled[0].site), summary.unmodelled[0].what));
    for (const MemoryAccess& access : summary.memory_accesses) {
        const MemoryObject& object = summary.objects[access.object];
        if (runs_once || !access.writes || object.space != Space::global) continue;
        const auto* buffer = checked.launch().find<BufferArgument>(object.name);
        if (buffer == nullptr || !std::holds_alternative<Storage>(memory[number_of(*buffer->memory)]))
            throw untileable(use, fmt::format("{} writes to the buffer '{}', which the whole image shares",
                                              at(access.site), object.name));
    }
}

Rect widened(const Rect& region, int columns, int rows) {
    return grown(region, {columns, rows, columns, rows});
}

Rect read_by(const TiledLaunch& stencil, const Rect& items) {
    const Rect& all = stencil.all_items;
    Rect read = widened(items, stencil.halo.radius.width, stencil.halo.radius.height);
    if (stencil.halo.wraps && (read.left < 0 || read.right > all.right))
        read = {0, read.top, all.right, read.bottom};
    if (stencil.halo.wraps && (read.top < 0 || read.bottom > all.bottom))
        read = {read.left, 0, read.right, all.bottom};
    return overlap(read, all);
}

}  // namespace

void TileBounds::add_read(std::size_t launch, const ImageParameter& image, const Rect& read,
                          const Rect& room) {
    needed[image.image] = hull(needed[image.image], read);
    touched[image.image] = hull(touched[image.image], room);
    const double growth = static_cast<double>(read.area()) / static_cast<double>(items[launch].area());
    if (growth > widest.growth) widest = {launch, image.index, read, growth};
}

BoundsInference::BoundsInference(Runner& runner, const ChainPlan& plan, Cut cut)
    : plan_(plan), cut_(std::move(cut)) {
    for (const ScheduledStage& stage : plan.schedule.stages)
        for (const WrittenLaunch& written : stage.launches) add(runner, stage.use, written);
}

void BoundsInference::add(Runner& runner, const FilterUse& use, const WrittenLaunch& written) {
    require_separate_parts(use, written.checked, plan_.memory, launches_.size() >= cut_.head);
    const TiledLaunch::Kind kind = written.fate == WrittenLaunch::lowered ? TiledLaunch::lowered
                                   : written.fate == WrittenLaunch::fused ? TiledLaunch::fused
                                   : written.halo                         ? TiledLaunch::stencil
                                                                          : TiledLaunch::shifted;
    try {
        if (kind == TiledLaunch::shifted) shifted_.push_back(built(runner, written, true));
    } catch (const RefusedError& error) {
        throw error.in_stage(use.text);
    }
    const CheckedLaunch& checked = kind == TiledLaunch::shifted ? shifted_.back() : written.checked;
    std::vector<ImageParameter> images;
    std::map<int, Footprints::Buffer> buffers;
    for (int i = 0; i < std::ssize(checked.signature().parameters); ++i) {
        const Parameter& parameter = checked.signature().parameters[i];
        if (const auto* image = checked.launch().find<ImageArgument>(parameter.name))
            images.push_back({i, number_of(*image->memory)});
        const auto* buffer = checked.launch().find<BufferArgument>(parameter.name);
        if (buffer == nullptr || !buffer->memory) continue;
        const std::size_t number = number_of(*buffer->memory);
        const auto* storage = std::get_if<Storage>(&plan_.memory[number]);
        if (storage == nullptr) {
            buffers[i].table = std::get<BufferPlan>(plan_.memory[number]).contents;
            continue;
        }
        images.push_back({i, number, !written.halo, parameter.space != Space::global});
        Storage taken = *storage;
        taken.kind = kind_of(*buffer->memory);
        if (!images.back().is_whole) buffers[i] = {taken.size, static_cast<std::int64_t>(taken.pitch())};
    }
    using Normalized = Footprints::Normalized;
    const Normalized normalized = kind != TiledLaunch::shifted  ? Normalized::all
                                  : runner.scales_coordinates() ? Normalized::constant_and_clamping
                                                                : Normalized::none;
    TiledLaunch& launch = launches_.emplace_back(TiledLaunch{kind, &use, &checked, std::move(images)});
    if (written.halo) {
        launch.halo = *written.halo;
        launch.all_items = whole(launch.images.at(0).image);
    } else {
        launch.all_items = launch.footprints.emplace(checked, std::move(buffers), normalized).all_items();
    }
    launch.makes_own_pixels = kind == TiledLaunch::fused || kind == TiledLaunch::stencil;
    if (kind == TiledLaunch::shifted) {
        const Extent& group = *checked.launch().range->local;
        launch.step = {static_cast<int>(group[0]), static_cast<int>(group[1])};
    } else if (kind == TiledLaunch::lowered) {
        // A driver may round a block and a single pixel differently, so a pixel is in a block of the tile if
        // and only if it is in one of the whole image.
        const LoweredLaunch& lowered = plan_.lowered.at(launches_.size() - 1);
        const bool is_cpu = runner.device_info().kind == DeviceInfo::cpu;
        launch.all_items = lowered.fused.items;
        launch.makes_own_pixels = lowered.kernel.shape.stores_whole_blocks;
        launch.step.width = is_cpu && lowered.kernel.shape.gathers() ? gathering_columns : widest_block;
        launch.margin = is_cpu ? widest_block : 0;
        launch.step.height = lowered.kernel.shape.stages.back().rows;
        const std::int64_t top = lowered.fused.first_block_row(lowered.kernel, runner.device_info());
        launch.lead = static_cast<int>(round_up(top, launch.step.height) - top);
    }
}

Rect BoundsInference::whole(std::size_t image) const {
    return Rect::of(std::get<Storage>(plan_.memory[image]).size);
}

TileBounds BoundsInference::infer(std::span<const Rect> tiles) const {
    TileBounds bounds{std::vector<Rect>(launches_.size()), std::vector<Rect>(plan_.memory.size())};
    for (std::size_t i = 0; i < tiles.size(); ++i)
        bounds.needed[number_of(cut_.targets[i].memory)] = tiles[i];
    bounds.touched = bounds.needed;
    for (std::size_t index = cut_.head; index-- > 0;) infer_launch(index, bounds);
    return bounds;
}

TileBounds BoundsInference::tail() const {
    TileBounds bounds = infer({});
    for (std::size_t index = cut_.head; index < launches_.size(); ++index)
        bounds.items[index] = launches_[index].all_items;
    for (const std::size_t image : cut_.whole) bounds.needed[image] = bounds.touched[image] = whole(image);
    bounds.is_tail = true;
    return bounds;
}

void BoundsInference::infer_launch(std::size_t index, TileBounds& bounds) const {
    const TiledLaunch& launch = launches_[index];
    Rect items;
    for (const ImageParameter& image : launch.images) {
        if (!launch.writes(image)) continue;
        const Rect& needed = bounds.needed[image.image];
        items =
            hull(items, launch.makes_own_pixels ? needed : launch.footprints->writers(image.index, needed));
    }
    if (items.empty()) return;
    items = widened(items, launch.margin, 0);
    const auto [columns, rows] = launch.step;
    items =
        overlap({items.left - items.left % columns, items.top - (items.top + launch.lead) % rows,
                 round_up(items.right, columns), round_up(items.bottom + launch.lead, rows) - launch.lead},
                launch.all_items);
    if (items.empty()) return;
    bounds.items[index] = items;

    // A block loads a run of pixels even if only some of its lanes read one, and the run must not be clamped.
    const bool has_blocks = launch.kind == TiledLaunch::lowered || launch.kind == TiledLaunch::fused;
    for (const ImageParameter& image : launch.images) {
        const Rect read = image.is_whole         ? whole(image.image)
                          : launch.footprints    ? launch.footprints->reads(items)[image.index]
                          : launch.writes(image) ? Rect{}
                                                 : read_by(launch, items);
        const Rect loaded = has_blocks ? overlap(widened(read, widest_block, 1), whole(image.image)) : read;
        const Rect stored = !launch.writes(image)     ? Rect{}
                            : launch.makes_own_pixels ? overlap(items, whole(image.image))
                                                      : launch.footprints->writes(items)[image.index];
        bounds.add_read(index, image, read, hull(loaded, stored));
    }
    if (launch.kind != TiledLaunch::lowered) return;
    for (const Ring& ring : plan_.lowered.at(index).fused.rings) {
        const std::size_t image = ring.image;
        bounds.needed[image] = hull(bounds.needed[image], overlap(grown(items, ring.reach), whole(image)));
        bounds.touched[image] = hull(bounds.touched[image], bounds.needed[image]);
    }
}

RefusedError BoundsInference::blame(const TileBounds& bounds, const std::string& consequence) const {
    const auto& [index, parameter, pixels, growth] = bounds.widest;
    const TiledLaunch& launch = launches_.at(index);
    if (parameter < 0) return untileable(*launch.use, "even for its smallest tiles " + consequence);
    const Signature& signature = launch.checked->signature();
    const Rect& items = bounds.items[index];
    const std::string doubt = launch.footprints ? launch.footprints->doubt(parameter) : "";
    return untileable(
        *launch.use,
        fmt::format("the {} work-items of '{}' from ({}, {}) may read {} pixels of '{}'{}, and so {}",
                    to_string(items.size()), signature.name, items.left, items.top, to_string(pixels.size()),
                    signature.parameters[parameter].name, doubt.empty() ? "" : " (" + doubt + ")",
                    consequence));
}

}  // namespace pixvet
