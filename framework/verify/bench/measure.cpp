#include "verify/bench/measure.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "graph/conversions.hpp"
#include "verify/as_written.hpp"
#include "verify/bench/peers.hpp"
#include "verify/bench/timing.hpp"
#include "verify/trace.hpp"

namespace pixvet {

namespace {

std::vector<Image> outputs_from(Pipeline& pipeline) {
    std::vector<Image> outputs;
    outputs.reserve(pipeline.schedule().outputs.size());
    for (std::size_t i = 0; i < pipeline.schedule().outputs.size(); ++i)
        outputs.push_back(pipeline.download(i));
    return outputs;
}

/// Returns the milliseconds that the device took.
double verify(Pipeline& pipeline, const std::vector<const Image*>& inputs, Judge& judge) {
    const std::vector<StageTrace> traces = trace_run(pipeline, inputs, &judge);
    double ms = 0;
    for (std::size_t i = 0; i < traces.size(); ++i) {
        if (traces[i].agreement && !traces[i].agreement->passed())
            throw RefusedError(fmt::format("{} is not timed, since it {}",
                                           pipeline.schedule().stages[i].use.text,
                                           to_text(*traces[i].agreement)));
        ms = std::accumulate(traces[i].milliseconds.begin(), traces[i].milliseconds.end(), ms);
    }
    return ms;
}

/// Without a reference, the kernels as written are the judge. The bound is the one in docs/lowering.md.
void hold_to_written(Runner& runner, const Chain& chain, Pipeline& pipeline,
                     const std::vector<const Image*>& inputs) {
    if (std::ranges::all_of(chain, [](const FilterUse& use) { return use.entry->has_reference(); })) return;
    step_through(
        pipeline, inputs, [&](std::size_t stage, const auto& read, const std::vector<Image>& outputs) {
            const FilterUse& use = chain[stage];
            const double distance =
                use.entry->has_reference() ? 0 : distance_from_written(runner, use, read, outputs);
            if (distance > 1)
                throw RefusedError(
                    fmt::format("{} is not timed, since it is {:.3g} code values from its result as written",
                                use.text, distance));
        });
}

std::vector<ImageInfo> infos_of(const std::vector<const Image*>& inputs) {
    std::vector<ImageInfo> infos;
    infos.reserve(inputs.size());
    for (const Image* input : inputs) infos.push_back(input->info());
    return infos;
}

double time_runs(Pipeline& pipeline) {
    return time_of([&] { pipeline.enqueue(); }, [&] { pipeline.finish(); });
}

double time_as_written(Runner& runner, const Chain& chain, const std::vector<const Image*>& inputs,
                       Judge& judge) {
    constexpr double slow_ms = 1000;  // one such run tells enough
    Pipeline pipeline(runner, chain, infos_of(inputs), {.optimize = false, .keeps_stages = true});
    const double once = verify(pipeline, inputs, judge);
    return once > slow_ms ? once : time_runs(pipeline);
}

double time_optimised(Runner& runner, const Chain& chain, const std::vector<const Image*>& inputs,
                      Judge& judge) {
    Pipeline apart(runner, chain, infos_of(inputs), {.keeps_stages = true});
    verify(apart, inputs, judge);
    hold_to_written(runner, chain, apart, inputs);
    if (chain.size() == 1) return time_runs(apart);
    Pipeline fused(runner, chain, infos_of(inputs), {});
    fused.run(inputs);
    if (outputs_from(fused) != outputs_from(apart))
        throw RefusedError("the chain is not timed, since its stages give other pixels fused than apart");
    return time_runs(fused);
}

}  // namespace

Measurement measure(Runner& runner, const Chain& typed, const Image& input) {
    Measurement result;
    Judge judge;
    const std::vector inputs(inputs_of(typed).size(), &input);
    const Chain chain = with_conversions(typed, infos_of(inputs));
    result.plain_ms = time_as_written(runner, chain, inputs, judge);
    result.ms = time_optimised(runner, chain, inputs, judge);
    if (const auto ms = time_opencv(chain, input)) result.peers["opencv"] = *ms;
    if (const auto ms = time_opencv_opencl(runner, chain, input)) result.peers["opencv-opencl"] = *ms;
    result.copy_ms = time_device_copy(runner, input.info());
    return result;
}

}  // namespace pixvet
