#include "runtime/line_buffering.hpp"

#include <algorithm>
#include <bit>
#include <ranges>

namespace pixvet {
namespace {

// These bound the time to build one kernel.
constexpr std::size_t most_fused_launches = 32;
constexpr int most_fused_operations = 4000;

/// Of a stored image, for a ring to save more than filling it costs.
constexpr int least_ring_taps = 8;

class LineBuffering {
public:
    LineBuffering(LaunchGraph& graph, LaunchNode& last) : graph_(graph), last_(last), size_(last.size()) {
        stages_.push_back({last.members});
    }

    void run() {
        for (LaunchNode& writer : std::views::reverse(graph_.nodes))
            if (!writer.members.empty() && graph_.can_fuse(writer, last_, last_.members)) try_to_fuse(writer);
        std::map<std::size_t, int> taps;
        for (const LaunchNode* member : last_.members)
            for (const MemoryId image : member->part.images)
                taps[number_of(image)] += member->taps(number_of(image));
        for (const auto& [image, count] : taps) {
            const LaunchGraph::Traffic& traffic = graph_.traffic[image];
            const bool is_unpacked =
                *traffic.image->format == PixelFormat{ChannelOrder::r, ChannelType::single};
            if (count < least_ring_taps || is_unpacked ||
                std::ranges::find_first_of(traffic.writers, last_.members) != traffic.writers.end())
                continue;
            if (const auto rings = rings_for({image})) last_.rings.push_back(rings->at(0));
        }
    }

private:
    /// A launch with those that it has inlined.
    struct Stage {
        std::vector<LaunchNode*> members;
        Margins reach;
    };

    /// Its own, and that of each member through which it gets the image. Nothing if one is no stencil.
    std::optional<Margins> halo_of(const Stage& stage, std::size_t image) {
        Margins all;
        for (LaunchNode* reader : graph_.traffic[image].readers) {
            if (std::ranges::count(stage.members, reader) == 0) continue;
            const std::optional<Margins> own = reader->size() == size_ ? reader->halo(image) : std::nullopt;
            const auto output = std::ranges::find(reader->uses, true, &MemoryUse::writes);
            const std::optional<Margins> later =
                reader == stage.members.back() ? Margins{} : halo_of(stage, number_of(output->memory));
            if (!own || !later) return std::nullopt;
            all = hull(all, *own + *later);
        }
        return all;
    }

    int rows_of(const std::vector<Ring>& rings) {
        int rows = 0;
        for (const Ring& ring : rings)
            rows += ring.rows * (graph_.traffic[ring.image].image->format->order == ChannelOrder::r ? 1 : 4);
        return rows;
    }

    /// For the images that one stage makes, if they are within the limits.
    std::optional<std::vector<Ring>> rings_for(const std::vector<std::size_t>& images) {
        Margins reach;
        std::map<std::size_t, int> oldest;  // the first row that is needed, counted from the last stage's own
        for (const std::size_t image : images) {
            for (const Stage& stage : stages_) {
                if (std::ranges::find_first_of(stage.members, graph_.traffic[image].readers) ==
                    stage.members.end())
                    continue;
                const std::optional<Margins> halo = halo_of(stage, image);
                if (!halo) return std::nullopt;
                reach = hull(reach, stage.reach + *halo);
                const int first = stage.reach.bottom - halo->top;
                oldest[image] = std::min(oldest.try_emplace(image, first).first->second, first);
            }
        }
        std::vector<Ring> rings;
        rings.reserve(oldest.size());
        for (const auto& [image, first] : oldest)
            rings.push_back(
                {image, reach, static_cast<int>(std::bit_ceil<unsigned>(reach.bottom - first + 1))});
        if (rows_of(rings) + rows_of(last_.rings) > ring_capacity ||
            std::max({reach.left, reach.top, reach.right, reach.bottom}) > widest_reach)
            return std::nullopt;
        return rings;
    }

    void try_to_fuse(LaunchNode& writer) {
        if (last_.members.size() + writer.members.size() > most_fused_launches ||
            last_.operations + writer.operations > most_fused_operations)
            return;
        std::vector<std::size_t> outputs;
        for (const MemoryUse& use : writer.uses)
            if (use.writes) outputs.push_back(number_of(use.memory));
        const std::optional<std::vector<Ring>> rings = rings_for(outputs);
        if (!rings) return;
        last_.rings.insert(last_.rings.end(), rings->begin(), rings->end());
        last_.members.insert(last_.members.end(), writer.members.begin(), writer.members.end());
        std::ranges::sort(last_.members, {}, &LaunchNode::order);
        last_.operations += writer.operations;
        stages_.push_back({std::exchange(writer.members, {}), rings->at(0).reach});
    }

    LaunchGraph& graph_;
    LaunchNode& last_;
    Size size_;
    std::vector<Stage> stages_;
};

}  // namespace

void add_rings(LaunchGraph& graph, LaunchNode& last) {
    if (!last.is_lowerable() || last.members.empty() || !last.part.survey.writes_own_pixel) return;
    if (holds(Rect::of(last.size()), FusedLaunch({&last.part}).items)) LineBuffering(graph, last).run();
}

}  // namespace pixvet
