#include "runtime/fusion.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "compiler/client/protocol.hpp"
#include "runtime/line_buffering.hpp"
#include "runtime/lowered_range.hpp"
#include "runtime/part_facts.hpp"

namespace pixvet {
namespace {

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
        for (LaunchNode& node : graph_.nodes)
            if (node.is_lowerable()) inline_writers(node);
        for (LaunchNode& node : std::views::reverse(graph_.nodes)) {
            if (has_row_rings() || is_gpu()) add_rings(graph_, node, runner_.device_info().kind);
            for (const Ring& ring : node.rings)
                for (const LaunchNode* member : node.members) ring_reads_.emplace(member, ring.image);
        }
        compile_together();
        for (LaunchNode& node : graph_.nodes)
            if (is_to_be_lowered(node)) lower(node);
        rewrite_steps();
        return std::move(lowered_);
    }

private:
    void keep(MemoryId id) { graph_.traffic[number_of(id)].is_kept = true; }

    void add_node(ScheduledStage& stage, WrittenLaunch& written) {
        LaunchNode& node = graph_.nodes.emplace_back(
            LaunchNode{&stage, &written, {&written.checked}, uses_of(written.checked), graph_.nodes.size()});
        node.part.survey.obstacle = plain_obstacle(written.checked);
        if (node.is_lowerable()) survey(node);
        if (written.window && has_row_rings()) describe_window(node);
        written.obstacle = node.part.survey.obstacle;
        node.members = {&node};
        node.operations = node.part.survey.operations;
        node.is_pointwise = std::ranges::all_of(node.part.survey.taps, [](int taps) { return taps == 0; });
        for (const MemoryUse& use : node.uses) {
            LaunchGraph::Traffic& traffic = graph_.traffic[number_of(use.memory)];
            (use.writes ? traffic.writers : traffic.readers).push_back(&node);
        }
        for (const auto& [name, argument] : written.checked.launch().arguments)
            if (const auto* image = std::get_if<ImageArgument>(&argument))
                graph_.traffic[number_of(*image->memory)].image = *image;
    }

    /// Alone, it runs as it is written.
    void describe_window(LaunchNode& node) {
        constexpr int like_operations = 400;  // in the time that its build takes
        const WrittenLaunch& written = *node.written;
        const Size radius = written.halo->radius;
        node.part.window = {written.tuned, *written.window, radius};
        node.part.survey.writes_own_pixel = true;
        node.part.survey.operations = like_operations;
        node.part.survey.taps = {(2 * radius.width + 1) * (2 * radius.height + 1), 0};
        const Storage storage(Storage::image, *written.window);
        for (const char* name : {"src", "dst"}) {
            const MemoryId id = *written.checked.launch().find<BufferArgument>(name)->memory;
            node.part.images.push_back(id);
            std::optional<ImageArgument>& image = graph_.traffic[number_of(id)].image;
            if (!image) image = ImageArgument{storage.size, storage.format()};
        }
    }

    void survey(LaunchNode& node) {
        const CheckedLaunch& checked = node.written->checked;
        if (const auto failure = failures_.attempt(pack(proven_source(checked, runner_.device_info())),
                                                   [&] { node.part = survey_launch(runner_, checked); }))
            node.part.survey.obstacle = note_failure(node, *failure);
    }

    bool is_gpu() const { return runner_.device_info().kind == DeviceInfo::gpu; }
    bool has_row_rings() const { return gets_tiles(runner_.device_info()); }

    /// A stencil computes each pixel once for every tap, which must cost less than a trip through a ring or
    /// through memory.
    bool is_worth_it(LaunchNode& reader, const LaunchNode& writer, std::size_t image) const {
        constexpr std::size_t most_members = 12;
        constexpr int most_operations = 3000;
        constexpr int through_a_ring = 20;
        const int trip = is_gpu() ? 300 : 100;
        const int taps = reader.taps(image);
        if (reader.members.size() + writer.members.size() > most_members) return false;
        if (taps == 0) return reader.operations + writer.operations <= most_operations;
        const int cost = taps * writer.operations;
        return writer.is_pointwise && cost <= trip &&
               (cost <= through_a_ring || !has_row_rings() || !reader.halo(image));
    }

    /// Such as a kernel file's adapter, which spreads gray over four channels. It costs its reader nothing.
    bool only_widens_for_a_stencil(const LaunchNode& node) {
        constexpr int most_for_alpha = 2;
        if (node.uses.size() != 2 || !node.is_pointwise || node.operations > most_for_alpha) return false;
        const auto [input, output] = node.uses[0].writes ? std::pair(node.uses[1], node.uses[0])
                                                         : std::pair(node.uses[0], node.uses[1]);
        const auto is_gray = [&](const MemoryUse& use) {
            return graph_.traffic[number_of(use.memory)].image->format->order == ChannelOrder::r;
        };
        const std::vector<LaunchNode*>& readers = graph_.traffic[number_of(output.memory)].readers;
        return !input.writes && is_gray(input) && !is_gray(output) && readers.size() == 1 &&
               readers[0]->is_lowerable() && readers[0]->taps(number_of(output.memory)) > 0;
    }

    void inline_writers(LaunchNode& reader) {
        const bool only_widens = only_widens_for_a_stencil(reader);
        for (const MemoryId id : reader.part.images) {
            const std::size_t image = number_of(id);
            if (graph_.traffic[image].writers.size() != 1) continue;
            LaunchNode& writer = *graph_.traffic[image].writers[0];
            if (writer.part.window || (only_widens && (has_row_rings() || !writer.is_pointwise)) ||
                std::ranges::count(writer.uses, true, &MemoryUse::writes) != 1 ||
                !graph_.can_fuse(writer, reader, {&reader}) || !is_worth_it(reader, writer, image))
                continue;
            reader.members.insert(reader.members.end(), writer.members.begin(), writer.members.end());
            std::ranges::sort(reader.members, {}, &LaunchNode::order);
            reader.operations += std::max(reader.taps(image), 1) * writer.operations;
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
        for (const std::vector<LaunchNode*>* users :
             {&graph_.traffic[image].writers, &graph_.traffic[image].readers}) {
            for (const LaunchNode* user : *users) {
                for (const MemoryUse& use : user->uses)
                    if (use.memory == memory_id(image, Storage::packed)) return true;
                is_cheap = is_cheap && user->is_lowerable() &&
                           std::ranges::count(user->part.images, image, number_of) > 0 &&
                           (user->taps(image) <= most_taps || ring_reads_.contains({user, image}));
            }
        }
        return is_cheap;
    }

    /// Returns what is to be said of the launch.
    static std::string note_failure(const LaunchNode& node, const std::string& reason) {
        node.stage->failures.push_back(reason);
        return reason.substr(0, reason.find('\n'));
    }

    static bool is_to_be_lowered(const LaunchNode& node) {
        return node.members.size() > (node.is_lowerable() ? 0 : 1);
    }

    FusedLaunch launch_of(const LaunchNode& node) {
        std::vector<const Part*> parts;
        parts.reserve(node.members.size());
        for (const LaunchNode* member : node.members) parts.push_back(&member->part);
        FusedLaunch whole(parts);
        whole.audits_clamps = audits_clamps_;
        whole.rings = node.rings;
        for (LoweredImage& image : whole.images)
            if (is_packed(number_of(image.memory)))
                image.memory = memory_id(number_of(image.memory), Storage::packed);
        return whole;
    }

    /// Has the driver compile all of pixvet's own kernels that are to run. Their failures are met again
    /// later.
    void compile_together() {
        std::vector<std::shared_ptr<const Program>> programs;
        for (const LaunchNode& node : graph_.nodes) {
            const CheckedLaunch& checked = node.written->checked;
            if (is_to_be_lowered(node)) {
                const FusedLaunch fused = launch_of(node);
                const LoweringRequest request = fused.request(runner_.device_info());
                failures_.attempt(pack(request), [&] {
                    if (runner_.analyser().lower(request).obstacle.empty())
                        programs.push_back(fused.lower(runner_).program);
                });
            } else if (!node.members.empty() && checked.summary().is_optimised()) {
                programs.push_back(checked.shared_program());
            }
        }
        runner_.compile_together(programs);
    }

    /// Returns why not, or nothing if the node's members are now one lowered launch.
    std::optional<std::string> try_to_lower(LaunchNode& node) {
        const FusedLaunch whole = launch_of(node);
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
        for (LaunchNode* member : node.members) {
            member->written->fate = member == &node ? WrittenLaunch::lowered : WrittenLaunch::fused;
            member->written->obstacle.clear();
        }
        return std::nullopt;
    }

    /// A fusion that cannot be had is undone, and a launch that cannot be lowered runs unlowered.
    void lower(LaunchNode& node) {
        const std::optional<std::string> obstacle = try_to_lower(node);
        if (!obstacle) return;
        if (std::exchange(node.rings, {}).empty() && node.members.size() == 1) {
            node.written->obstacle = *obstacle;
            return;
        }
        for (LaunchNode* member : std::exchange(node.members, {})) {
            member->members = {member};
            if (member->is_lowerable()) lower(*member);
        }
    }

    void rewrite_steps() {
        auto node = graph_.nodes.begin();
        for (ScheduledStage& stage : schedule_.stages) {
            std::vector<Step> steps;
            for (Step& step : stage.steps) {
                if (const auto* fill = std::get_if<Fill>(&step)) {
                    const std::vector<LaunchNode*>& writers = graph_.traffic[number_of(fill->memory)].writers;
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
    LaunchGraph graph_;
    std::set<std::pair<const LaunchNode*, std::size_t>> ring_reads_;
};

}  // namespace

LoweredLaunches lower_and_fuse(Runner& runner, Schedule& schedule, const RunSettings& settings,
                               OptimiserFailures& failures, const std::set<std::size_t>& rgb) {
    return Optimiser(runner, schedule, settings, failures, rgb).run();
}

}  // namespace pixvet
