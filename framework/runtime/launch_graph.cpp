#include "runtime/launch_graph.hpp"

#include <algorithm>

namespace pixvet {

int LaunchNode::taps(std::size_t image) const {
    const auto place = std::ranges::find(part.images, image, number_of);
    return place == part.images.end() ? 0 : part.survey.taps.at(place - part.images.begin());
}

std::optional<Margins> LaunchNode::halo(std::size_t image) {
    if (part.window) {
        const auto [columns, rows] = part.window->radius;
        return Margins{columns, rows, columns, rows};
    }
    if (const auto known = halos.find(image); known != halos.end()) return known->second;
    const CheckedLaunch& checked = written->checked;
    if (!footprints)
        footprints.emplace(checked, std::map<int, Footprints::Buffer>(), Footprints::Normalized::none);
    std::optional<Margins> all = Margins{};
    for (int i = 0; i < std::ssize(checked.signature().parameters) && all; ++i) {
        const auto* argument = checked.launch().find<ImageArgument>(checked.signature().parameters[i].name);
        if (argument == nullptr || number_of(*argument->memory) != image) continue;
        const auto own = *argument->size == size() ? footprints->halo(i, size(), widest_reach) : std::nullopt;
        all = own ? std::optional(hull(*all, *own)) : std::nullopt;
    }
    return halos[image] = all;
}

Size LaunchNode::size() const {
    const FusedLaunch alone({&part});
    return std::ranges::find(alone.images, true, &LoweredImage::is_written)->size;
}

bool LaunchGraph::can_fuse(const LaunchNode& writer, const LaunchNode& into,
                           const std::vector<LaunchNode*>& readers) {
    if (!writer.can_be_stage() || !writer.part.survey.writes_own_pixel || writer.order >= into.order)
        return false;
    const Rect items = FusedLaunch({&writer.part}).items;
    for (const MemoryUse& output : writer.uses) {
        if (!output.writes) continue;
        const Traffic& own = traffic[number_of(output.memory)];
        const auto is_image_use = [&](const MemoryUse& use) {
            return number_of(use.memory) != number_of(output.memory) || kind_of(use.memory) == Storage::image;
        };
        const auto may_read = [&](const LaunchNode* reader) {
            return reader->order > writer.order && std::ranges::count(readers, reader) > 0 &&
                   (reader->part.window || std::ranges::all_of(reader->uses, is_image_use));
        };
        if (own.is_kept || own.writers.size() != 1 || own.readers.empty() ||
            !std::ranges::all_of(own.readers, may_read) || !holds(items, Rect::of(*own.image->size)))
            return false;
    }
    // What it reads must be as it was.
    for (const LaunchNode* member : writer.members)
        for (const MemoryUse& use : member->uses)
            for (const LaunchNode* later : traffic[number_of(use.memory)].writers)
                if (later->order > member->order && later->order <= into.order) return false;
    return true;
}

}  // namespace pixvet
