#include "verify/trace.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace pixvet {
namespace {

/// Gives a stage's outputs from its index and its inputs.
using StageMaker = std::function<std::vector<Image>(std::size_t, const std::vector<const Image*>&)>;

/// Holds each image until its last reader has been visited.
void visit_stages(const Schedule& schedule, const std::vector<const Image*>& inputs, const StageMaker& make,
                  const StageVisitor& visit) {
    std::map<std::string, const Image*> images;  // by label
    std::map<std::string, Image> made;
    std::map<std::string, int> readers_left;
    for (std::size_t i = 0; i < inputs.size(); ++i) images[schedule.inputs.at(i).label] = inputs[i];
    for (const ScheduledStage& stage : schedule.stages)
        for (const std::string& label : stage.use.inputs) ++readers_left[label];

    for (std::size_t stage = 0; stage < schedule.stages.size(); ++stage) {
        const FilterUse& use = schedule.stages[stage].use;
        std::vector<const Image*> read;
        read.reserve(use.inputs.size());
        for (const std::string& label : use.inputs) read.push_back(images.at(label));
        std::vector<Image> outputs = make(stage, read);
        visit(stage, read, outputs);
        for (std::size_t port = 0; port < outputs.size(); ++port)
            images[use.outputs[port]] =
                &made.emplace(use.outputs[port], std::move(outputs[port])).first->second;
        for (const std::string& label : use.inputs)
            if (--readers_left[label] == 0) made.erase(label);
    }
}

/// Inputs of another size than the output's are left out.
FailedPart part_around(const Agreement& worst, const FilterUse& use, const std::vector<const Image*>& inputs,
                       const Image& output, const std::vector<double>& expected) {
    constexpr int side = 1024;
    const Size whole = output.info().size;
    const Size size{std::min(side, whole.width), std::min(side, whole.height)};
    const Crop kept{std::clamp(worst.x - side / 2, 0, whole.width - size.width),
                    std::clamp(worst.y - side / 2, 0, whole.height - size.height), size};
    FailedPart part{
        size == whole ? "" : fmt::format("({}, {})", kept.x, kept.y),
        {{use}, {.message = to_text(worst), .actual = cropped(output, kept), .expected_is_reference = true}}};
    for (const Image* input : inputs)
        if (input->info().size == whole) part.failed.trial.inputs.push_back(cropped(*input, kept));
    const std::ptrdiff_t channels = channel_count(output.info().layout);
    for (std::ptrdiff_t y = kept.y; y < kept.y + size.height; ++y)
        std::copy_n(expected.begin() + (y * whole.width + kept.x) * channels, size.width * channels,
                    std::back_inserter(part.failed.failure.expected));
    return part;
}

/// Calls `visit`, and notes the judge's verdict in `traces`. It is empty if there is neither.
StageVisitor judging(const Schedule& schedule, Judge* judge, const StageVisitor& visit,
                     std::vector<StageTrace>& traces) {
    if (judge == nullptr) return visit;
    return [&, judge](std::size_t stage, const auto& read, const auto& outputs) {
        const FilterUse& use = schedule.stages[stage].use;
        if (visit) visit(stage, read, outputs);
        if (!use.entry->has_reference()) return;
        std::optional<Agreement>& worst = traces[stage].agreement;
        for (std::size_t port = 0; port < outputs.size() && (!worst || worst->passed()); ++port) {
            const Agreement agreement = judge->compare(use, read, outputs[port], port);
            if (!worst || !agreement.passed() || agreement.max_diff > worst->max_diff) worst = agreement;
            if (!agreement.passed() && std::ranges::none_of(traces, [](const StageTrace& trace) {
                    return trace.failed.has_value();
                }))
                traces[stage].failed = part_around(agreement, use, read, outputs[port],
                                                   judge->expected(port, outputs[port].info()));
        }
    };
}

}  // namespace

FilterUse with_own_labels(FilterUse use) {
    for (std::size_t i = 0; i < use.inputs.size(); ++i) use.inputs[i] = "in" + std::to_string(i);
    for (std::size_t i = 0; i < use.outputs.size(); ++i) use.outputs[i] = "out" + std::to_string(i);
    return use;
}

std::vector<std::vector<double>> step_through(Pipeline& pipeline, const std::vector<const Image*>& inputs,
                                              const StageVisitor& visit) {
    for (std::size_t i = 0; i < inputs.size(); ++i) pipeline.upload(*inputs[i], i);
    std::vector<std::vector<double>> times;
    const auto make = [&](std::size_t stage, const auto& /*read*/) {
        times.push_back(pipeline.run_stage(stage));
        return pipeline.download_stage(stage);
    };
    if (visit) visit_stages(pipeline.schedule(), inputs, make, visit);
    while (times.size() < pipeline.schedule().stages.size())
        times.push_back(pipeline.run_stage(times.size()));
    return times;
}

std::vector<StageTrace> trace_run(Pipeline& pipeline, const std::vector<const Image*>& inputs, Judge* judge,
                                  const StageVisitor& visit) {
    std::vector<StageTrace> traces(pipeline.schedule().stages.size());
    const StageVisitor judged = judging(pipeline.schedule(), judge, visit, traces);
    const auto run_alone = [&](std::size_t stage, const auto& read) {
        return run_once(pipeline.runner(), {with_own_labels(pipeline.schedule().stages[stage].use)}, read,
                        pipeline.plan()->settings, pipeline.tile_settings(), pipeline.frame());
    };
    if (!pipeline.tiling()) {
        const auto times = step_through(pipeline, inputs, judged);
        for (std::size_t stage = 0; stage < traces.size(); ++stage) traces[stage].milliseconds = times[stage];
    } else if (judged) {
        visit_stages(pipeline.schedule(), inputs, run_alone, judged);
    }
    return traces;
}

}  // namespace pixvet
