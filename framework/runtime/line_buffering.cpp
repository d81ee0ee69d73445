#include "runtime/line_buffering.hpp"

#include <algorithm>
#include <ranges>

#include "runtime/local_tiles.hpp"

namespace pixvet {
namespace {

// These bound the time to build one kernel.
constexpr std::size_t most_fused_launches = 32;
constexpr int most_fused_operations = 4000;

/// Of a stored image, for a ring to save more than filling it costs.
constexpr int least_ring_taps = 8;

/// What a GPU could do in the time that it takes to store a byte and load it again.
constexpr double operations_for_a_byte = 60;

class LineBuffering {
public:
    LineBuffering(LaunchGraph& graph, LaunchNode& last, bool is_for_gpu, bool takes_windows)
        : graph_(graph),
          last_(last),
          size_(last.size()),
          is_for_gpu_(is_for_gpu),
          takes_windows_(takes_windows),
          members_(last.members),
          operations_(last.operations),
          stages_{{&last}} {
        if (last.part.window) rings_.push_back({number_of(last.part.images.at(1))});
    }

    /// Returns false, and changes nothing, if a window's input can have no ring.
    bool run() {
        for (LaunchNode& writer : std::views::reverse(graph_.nodes))
            if (!writer.members.empty() && (takes_windows_ || !writer.part.window) &&
                graph_.can_fuse(writer, last_, members_))
                try_to_fuse(writer);
        if (last_.part.window && members_.size() == 1) return true;
        if (!add_copies(true)) return false;
        if (!is_for_gpu_) add_copies(false);
        for (const Stage& stage : stages_) stage.node->members.clear();
        last_.members = members_;
        last_.operations = operations_;
        last_.rings = rings_;
        return true;
    }

private:
    /// A launch with those that it has inlined.
    struct Stage {
        LaunchNode* node = nullptr;
        Margins reach;
    };

    static bool is_window(const LaunchNode* node) { return node->part.window.has_value(); }

    /// Gives rings to the stored images that windows read, or else to those that have many taps. Returns
    /// whether all got one.
    bool add_copies(bool for_windows) {
        std::map<std::size_t, int> taps;
        for (const LaunchNode* member : members_)
            for (const MemoryId image : member->part.images)
                if (is_window(member) == for_windows)
                    taps[number_of(image)] += member->taps(number_of(image));
        bool is_whole = true;
        for (const auto& [image, count] : taps) {
            const LaunchGraph::Traffic& traffic = graph_.traffic[image];
            const bool is_unpacked =
                *traffic.image->format == PixelFormat{ChannelOrder::r, ChannelType::single};
            if ((!for_windows && (count < least_ring_taps || is_unpacked)) ||
                std::ranges::count(rings_, image, &Ring::image) > 0 ||
                std::ranges::find_first_of(traffic.writers, members_) != traffic.writers.end())
                continue;
            const auto rings = rings_for({image}, false);
            if (rings) rings_.push_back(rings->at(0));
            is_whole = is_whole && rings;
        }
        return is_whole;
    }

    /// Its own, and that of each member through which it gets the image. Nothing if one is no stencil.
    std::optional<Margins> halo_of(const Stage& stage, std::size_t image) {
        Margins all;
        for (LaunchNode* reader : graph_.traffic[image].readers) {
            if (std::ranges::count(stage.node->members, reader) == 0) continue;
            const std::optional<Margins> own = reader->size() == size_ ? reader->halo(image) : std::nullopt;
            const auto output = std::ranges::find(reader->uses, true, &MemoryUse::writes);
            const std::optional<Margins> later =
                reader == stage.node ? Margins{} : halo_of(stage, number_of(output->memory));
            if (!own || !later) return std::nullopt;
            all = hull(all, *own + *later);
        }
        return all;
    }

    /// In words for each column.
    int room_for(const std::vector<Ring>& rings, int step) {
        int rows = 0;
        for (const Ring& ring : rings) {
            const LaunchGraph::Traffic& traffic = graph_.traffic[ring.image];
            const auto is_own_window = [&](const LaunchNode* node) {
                return is_window(node) && std::ranges::count(members_, node) > 0;
            };
            const bool has_pixels = std::ranges::any_of(traffic.readers, is_own_window) ||
                                    std::ranges::any_of(traffic.writers, is_own_window);
            const PixelFormat format = *traffic.image->format;
            const bool is_one_word =
                format.order == ChannelOrder::r || (has_pixels && format.type == ChannelType::unorm8);
            rows += kept_rows(ring, step) * (is_one_word ? 1 : 4);
        }
        return rows;
    }

    /// For the images that one stage makes, if they are within the limits.
    std::optional<std::vector<Ring>> rings_for(const std::vector<std::size_t>& images, bool by_window) {
        Margins reach;
        std::map<std::size_t, int> oldest;  // the first row that is needed, counted from the last stage's own
        std::map<std::size_t, std::size_t> last_stage;
        for (const std::size_t image : images) {
            for (const Stage& stage : stages_) {
                if (std::ranges::find_first_of(stage.node->members, graph_.traffic[image].readers) ==
                    stage.node->members.end())
                    continue;
                const std::optional<Margins> halo = halo_of(stage, image);
                if (!halo) return std::nullopt;
                reach = hull(reach, stage.reach + *halo);
                const int first = stage.reach.bottom - halo->top;
                oldest[image] = std::min(oldest.try_emplace(image, first).first->second, first);
                last_stage[image] = std::max(last_stage[image], stage.node->order);
            }
        }
        std::vector<Ring> rings;
        rings.reserve(oldest.size());
        for (const auto& [image, first] : oldest)
            rings.push_back({.image = image,
                             .reach = reach,
                             .rows = reach.bottom - first + 1,
                             .pixel_bytes = PixelLayout(*graph_.traffic[image].image->format).bytes(),
                             .last_stage = last_stage[image]});
        const int step = by_window || std::ranges::any_of(members_, is_window) ? window_step : 1;
        if ((!is_for_gpu_ && room_for(rings, step) + room_for(rings_, step) > ring_capacity) ||
            std::max({reach.left, reach.top, reach.right, reach.bottom}) > widest_reach)
            return std::nullopt;
        return rings;
    }

    /// The survey has not seen how often its loops go round, but its halo tells.
    double work_of(LaunchNode& stage) const {
        double factor = 1;
        for (LaunchNode* member : stage.members) {
            for (const MemoryId id : member->part.images) {
                const int taps = member->taps(number_of(id));
                if (taps == 0 || member->part.survey.loop_bounds.empty()) continue;
                const Margins halo =
                    member->halo(number_of(id)).value_or(Margins{widest_reach, widest_reach});
                factor = std::max(factor, 1.0 * grown(Rect::of({1, 1}), halo).area() / taps);
            }
        }
        return factor * stage.operations;
    }

    /// Whether a GPU saves more on trips through memory than it spends on the margins of its tiles.
    bool gains_by(LaunchNode& writer, std::vector<Ring> rings) {
        rings.insert(rings.begin(), rings_.begin(), rings_.end());
        const std::optional<LocalTiles> tiles = lay_out_local_tiles(rings);
        if (!tiles) return false;
        double work = work_of(writer);
        for (const Stage& stage : stages_) work += work_of(*stage.node);
        double gain = -work * (tiles->overlap() - 1);
        for (const Ring& ring : rings) gain += operations_for_a_byte * ring.pixel_bytes;
        if (gain <= gain_) return false;
        gain_ = gain;
        return true;
    }

    void try_to_fuse(LaunchNode& writer) {
        if (members_.size() + writer.members.size() > most_fused_launches ||
            operations_ + writer.operations > most_fused_operations)
            return;
        std::vector<std::size_t> outputs;
        for (const MemoryUse& use : writer.uses)
            if (use.writes) outputs.push_back(number_of(use.memory));
        std::optional<std::vector<Ring>> rings = rings_for(outputs, is_window(&writer));
        if (!rings) return;
        for (Ring& ring : *rings) ring.first_stage = writer.order;
        if (is_for_gpu_ && !gains_by(writer, *rings)) return;
        if (is_window(&writer)) {
            const Margins read = rings->at(0).reach + *writer.halo(number_of(writer.part.images[0]));
            if (std::max({read.left, read.top, read.right, read.bottom}) > widest_reach) return;
        }
        rings_.insert(rings_.end(), rings->begin(), rings->end());
        members_.insert(members_.end(), writer.members.begin(), writer.members.end());
        std::ranges::sort(members_, {}, &LaunchNode::order);
        operations_ += writer.operations;
        stages_.push_back({&writer, rings->at(0).reach});
    }

    LaunchGraph& graph_;
    LaunchNode& last_;
    Size size_;
    bool is_for_gpu_;
    bool takes_windows_;
    std::vector<LaunchNode*> members_;
    int operations_;
    double gain_ = 0;
    std::vector<Stage> stages_;
    std::vector<Ring> rings_;
};

}  // namespace

void add_rings(LaunchGraph& graph, LaunchNode& last, DeviceInfo::Kind device) {
    if (!last.can_be_stage() || last.members.empty() || !last.part.survey.writes_own_pixel ||
        !holds(Rect::of(last.size()), FusedLaunch({&last.part}).items))
        return;
    const bool is_for_gpu = device == DeviceInfo::gpu;
    if (!LineBuffering(graph, last, is_for_gpu, true).run() && !last.part.window)
        LineBuffering(graph, last, is_for_gpu, false).run();
}

}  // namespace pixvet
