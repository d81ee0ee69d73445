#include "runtime/fusion.hpp"

#include <algorithm>
#include <deque>
#include <utility>

#include "compiler/client/protocol.hpp"
#include "runtime/part_facts.hpp"

namespace pixvet {
namespace {

/// A launch of the chain, with those that it has inlined.
struct Node {
    ScheduledStage* stage = nullptr;
    WrittenLaunch* written = nullptr;
    Part part;
    std::vector<MemoryUse> uses;
    std::size_t order = 0;
    std::vector<Node*> members;  ///< in their order, itself last; none once it is another's
    int operations = 0;          ///< of all the members
    bool is_pointwise = true;    ///< each member reads just its own pixel
    std::optional<CheckedLaunch> lowered;

    bool is_lowerable() const { return part.survey.obstacle.empty(); }
};

struct Traffic {
    std::vector<Node*> writers;
    std::vector<Node*> readers;
    bool is_kept = false;  ///< it must be in memory
};

FusedLaunch corner_of(FusedLaunch fused) {
    const Rect corner = Rect::of({64, 64});
    for (LoweredImage& image : fused.images) image.stored = overlap(image.stored, corner);
    fused.items = overlap(fused.items, corner);
    return fused;
}

class Optimiser {
public:
    Optimiser(Runner& runner, Schedule& schedule, const RunSettings& settings, OptimiserFailures& failures,
              const std::set<std::size_t>& rgb)
        : runner_(runner),
          schedule_(schedule),
          failures_(failures),
          rgb_(rgb),
          audits_clamps_(settings.audits_clamps) {
        for (ScheduledStage& stage : schedule.stages) {
            for (WrittenLaunch& written : stage.launches) add_node(stage, written);
            for (const Step& step : stage.steps)
                if (const auto* fill = std::get_if<Fill>(&step); fill != nullptr && fill->with_marker)
                    keep(fill->memory);
            for (const StoredImage& output : stage.outputs)
                if (settings.keeps_stages) keep(output.memory);
        }
        for (const StoredImage& output : schedule.outputs) keep(output.memory);
    }

    LoweredLaunches run() {
        for (Node& node : nodes_)
            if (node.is_lowerable()) inline_writers(node);
        for (Node& node : nodes_)
            if (node.is_lowerable() && !node.members.empty()) lower(node);
        rewrite_steps();
        return std::move(lowered_);
    }

private:
    void keep(MemoryId id) { traffic_[number_of(id)].is_kept = true; }

    void add_node(ScheduledStage& stage, WrittenLaunch& written) {
        Node& node = nodes_.emplace_back(
            Node{&stage, &written, {&written.checked}, uses_of(written.checked), nodes_.size()});
        node.part.survey.obstacle = plain_obstacle(written.checked);
        if (node.is_lowerable()) survey(node);
        written.obstacle = node.part.survey.obstacle;
        node.members = {&node};
        node.operations = node.part.survey.operations;
        node.is_pointwise = std::ranges::all_of(node.part.survey.taps, [](int taps) { return taps == 0; });
        for (const MemoryUse& use : node.uses) {
            Traffic& traffic = traffic_[number_of(use.memory)];
            (use.writes ? traffic.writers : traffic.readers).push_back(&node);
        }
    }

    void survey(Node& node) {
        const CheckedLaunch& checked = node.written->checked;
        if (const auto failure = failures_.attempt(pack(proven_source(checked, runner_.device_info())),
                                                   [&] { node.part = survey_launch(runner_, checked); }))
            node.part.survey.obstacle = note_failure(node, *failure);
    }

    /// Whether `reader` can compute the image in place of `writer`, and get the same pixels.
    bool can_inline(const Node& reader, const Node& writer, std::size_t image) {
        const Traffic& traffic = traffic_[image];
        const auto is_image_use = [&](const MemoryUse& use) {
            return number_of(use.memory) != image || kind_of(use.memory) == Storage::image;
        };
        if (traffic.is_kept || std::ranges::count(traffic.readers, &reader) != std::ssize(traffic.readers) ||
            !writer.is_lowerable() || !writer.part.survey.writes_own_pixel || writer.order > reader.order ||
            std::ranges::count(writer.uses, true, &MemoryUse::writes) != 1 ||
            !std::ranges::all_of(reader.uses, is_image_use))
            return false;
        const FusedLaunch alone({&writer.part});
        const Size size = std::ranges::find(alone.images, true, &LoweredImage::is_written)->size;
        if (alone.items.right < size.width || alone.items.bottom < size.height) return false;
        // What it reads must be as it was.
        for (const Node* member : writer.members)
            for (const MemoryUse& use : member->uses)
                for (const Node* later : traffic_[number_of(use.memory)].writers)
                    if (later->order > member->order && later->order <= reader.order) return false;
        return true;
    }

    /// A stencil computes each pixel once for every tap, which must cost less than a trip through memory.
    bool is_worth_it(const Node& reader, const Node& writer, int taps) const {
        constexpr std::size_t most_members = 12;
        constexpr int most_operations = 3000;
        const int trip = runner_.device_info().kind == DeviceInfo::gpu ? 300 : 100;
        if (reader.members.size() + writer.members.size() > most_members) return false;
        if (taps == 0) return reader.operations + writer.operations <= most_operations;
        return writer.is_pointwise && taps * writer.operations <= trip;
    }

    void inline_writers(Node& reader) {
        for (std::size_t i = 0; i < reader.part.images.size(); ++i) {
            const std::size_t image = number_of(reader.part.images[i]);
            const std::vector<Node*>& writers = traffic_[image].writers;
            if (writers.size() != 1 || writers[0] == &reader) continue;
            Node& writer = *writers[0];
            const int taps = reader.part.survey.taps[i];
            if (!can_inline(reader, writer, image) || !is_worth_it(reader, writer, taps)) continue;
            reader.members.insert(reader.members.end(), writer.members.begin(), writer.members.end());
            std::ranges::sort(reader.members, {}, &Node::order);
            reader.operations += std::max(taps, 1) * writer.operations;
            reader.is_pointwise = reader.is_pointwise && writer.is_pointwise;
            writer.members.clear();
        }
    }

    /// Whether lowered kernels take an image with three channels. They follow any launch that has no choice,
    /// so that it needs no conversion. Else each tap pays for a shuffle, and many cost more than one copy.
    bool is_packed(std::size_t image) {
        constexpr int most_taps = 9;
        if (runner_.device_info().kind != DeviceInfo::cpu) return false;
        bool is_cheap = rgb_.contains(image);
        for (const std::vector<Node*>* users : {&traffic_[image].writers, &traffic_[image].readers}) {
            for (const Node* user : *users) {
                for (const MemoryUse& use : user->uses)
                    if (use.memory == memory_id(image, Storage::packed)) return true;
                const auto place = std::ranges::find(user->part.images, image, number_of);
                is_cheap = is_cheap && user->is_lowerable() && place != user->part.images.end() &&
                           user->part.survey.taps[place - user->part.images.begin()] <= most_taps;
            }
        }
        return is_cheap;
    }

    /// Returns what is to be said of the launch.
    static std::string note_failure(const Node& node, const std::string& reason) {
        node.stage->failures.push_back(reason);
        return reason.substr(0, reason.find('\n'));
    }

    /// Returns why not, or nothing if the node's members are now one lowered launch.
    std::optional<std::string> try_to_lower(Node& node) {
        std::vector<const Part*> parts;
        parts.reserve(node.members.size());
        for (const Node* member : node.members) parts.push_back(&member->part);
        FusedLaunch whole(parts);
        whole.audits_clamps = audits_clamps_;
        for (LoweredImage& image : whole.images)
            if (is_packed(number_of(image.memory)))
                image.memory = memory_id(number_of(image.memory), Storage::packed);
        const FusedLaunch tried = whole.fits_one_launch() ? whole : corner_of(whole);
        const DeviceInfo& device = runner_.device_info();
        LoweredKernel kernel;
        try {
            if (const auto failure =
                    failures_.attempt(pack(tried.request(device)), [&] { kernel = tried.build(runner_); }))
                return note_failure(node, *failure);
            node.lowered = admit_lowered(runner_, kernel, tried.launch(kernel, device));
        } catch (const Unsupported& obstacle) {
            return obstacle.what();
        } catch (const SystemError& unproven) {
            // It is about this launch alone, and the solver's answers are cached.
            return note_failure(node, unproven.what());
        }
        lowered_.emplace(node.order, LoweredLaunch{whole, kernel, whole.fits_one_launch()});
        for (Node* member : node.members)
            member->written->fate = member == &node ? WrittenLaunch::lowered : WrittenLaunch::fused;
        return std::nullopt;
    }

    /// A fusion that cannot be had is undone, and a launch that cannot be lowered runs unlowered.
    void lower(Node& node) {
        const std::optional<std::string> obstacle = try_to_lower(node);
        if (!obstacle) return;
        if (node.members.size() == 1) {
            node.written->obstacle = *obstacle;
            return;
        }
        for (Node* member : std::exchange(node.members, {})) {
            member->members = {member};
            lower(*member);
        }
    }

    void rewrite_steps() {
        auto node = nodes_.begin();
        for (ScheduledStage& stage : schedule_.stages) {
            std::vector<Step> steps;
            for (Step& step : stage.steps) {
                if (const auto* fill = std::get_if<Fill>(&step)) {
                    const std::vector<Node*>& writers = traffic_[number_of(fill->memory)].writers;
                    if (writers.empty() || writers[0]->written->fate != WrittenLaunch::fused)
                        steps.push_back(step);
                    continue;
                }
                if (node->lowered)
                    steps.emplace_back(std::move(*node->lowered));
                else if (node->written->fate != WrittenLaunch::fused)
                    steps.push_back(std::move(step));
                ++node;
            }
            stage.steps = std::move(steps);
        }
    }

    Runner& runner_;
    Schedule& schedule_;
    OptimiserFailures& failures_;
    const std::set<std::size_t>& rgb_;
    bool audits_clamps_;
    LoweredLaunches lowered_;
    std::deque<Node> nodes_;
    std::map<std::size_t, Traffic> traffic_;  // by number
};

}  // namespace

LoweredLaunches lower_and_fuse(Runner& runner, Schedule& schedule, const RunSettings& settings,
                               OptimiserFailures& failures, const std::set<std::size_t>& rgb) {
    return Optimiser(runner, schedule, settings, failures, rgb).run();
}

}  // namespace pixvet
