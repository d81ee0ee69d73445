#include "compare/suite/stages.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "compare/metrics/pictures.hpp"
#include "compare/metrics/thresholds.hpp"
#include "image/convert.hpp"
#include "verify/trace.hpp"

namespace pixvet {
namespace {

/// Regions and masks are drawn on the chain's output, so they say nothing of a stage of another size.
Thresholds for_stage(Thresholds thresholds, const Schedule& schedule, const Image& image) {
    if (image.info().size == schedule.outputs[0].info.size) return thresholds;
    thresholds.ignore.clear();
    thresholds.mask.reset();
    return thresholds;
}

void blame(const Schedule& schedule, std::size_t stage, const std::string& other, CaseResult& result) {
    result.outcome = CaseResult::failed;
    result.stage = schedule.stages[stage].use.text;
    result.message = fmt::format("stage {} of {}, {}, is the first that diverges from {}", stage + 1,
                                 schedule.stages.size(), result.stage, other);
}

/// Blames the first stage whose outputs are beyond the thresholds. An earlier one may be the cause, with a
/// small difference that this one magnifies.
void find_divergence(Pipeline& pipeline, Pipeline& model, const CaseLimits& limits, CaseResult& result) {
    const Schedule& schedule = pipeline.schedule();
    std::string earlier;
    for (std::size_t stage = 0; stage < schedule.stages.size(); ++stage) {
        pipeline.run_stage(stage);
        model.run_stage(stage);
        const std::vector<Image> actual = pipeline.download_stage(stage);
        const std::vector<Image> expected = model.download_stage(stage);
        for (std::size_t port = 0; port < actual.size(); ++port) {
            const Thresholds given = limits.of(schedule.stages[stage].use.outputs[port]);
            if (compare_rasters(Raster(expected[port]), Raster(actual[port]),
                                for_stage(given, schedule, actual[port]))
                    .passed())
                continue;
            blame(schedule, stage, result.expected, result);
            result.message += earlier;
            return;
        }
        if (earlier.empty() && actual != expected)
            earlier = fmt::format("; stage {}, {}, already differs within the limits", stage + 1,
                                  schedule.stages[stage].use.text);
    }
    result.message = "a second run was within the limits, so the chain's output varies from run to run";
}

}  // namespace

void hold_to_opencv(Pipeline& pipeline, const std::vector<const Image*>& inputs, const CaseLimits& limits,
                    CaseResult& result, CaseImages& images) {
    const Schedule& schedule = pipeline.schedule();
    for (const ScheduledStage& stage : schedule.stages)
        if (!stage.use.entry->has_reference())
            throw InputError(
                fmt::format("{} has no OpenCV reference: compare the chain with a file, a device or another "
                            "chain, or make "
                            "the kernel a plugin",
                            stage.use.text));
    Judge judge;
    step_through(
        pipeline, inputs,
        [&](std::size_t stage, const std::vector<const Image*>& read, const std::vector<Image>& outputs) {
            for (std::size_t port = 0; port < outputs.size() && !result.is_bad(); ++port) {
                const Image& actual = outputs[port];
                const Thresholds given = limits.of(schedule.stages[stage].use.outputs[port]);
                const Agreement agreement = judge.compare(schedule.stages[stage].use, read, actual, port);
                images = {Raster(from_code_values(actual.info(), judge.expected(port, actual.info()))),
                          Raster(actual), for_stage(given, schedule, actual)};
                const bool is_cut = !images.thresholds.ignore.empty() || images.thresholds.mask;
                // The tolerance is of the reference before it is rounded, which moves it by up to half a
                // step.
                if (!has_limits(given))
                    images.thresholds.max_diff = is_float(type_of(actual.info()))
                                                     ? agreement.allowed
                                                     : std::floor(agreement.allowed + 0.5);
                result.comparison = compare_rasters(*images.expected, *images.actual, images.thresholds);
                if (!has_limits(given) && agreement.passed() && result.comparison.metrics->pixels > 0)
                    result.comparison.failures.clear();
                else if (!has_limits(given) && !is_cut)
                    result.comparison.failures = {"it " + to_text(agreement)};
                if (!result.comparison.passed()) blame(schedule, stage, "OpenCV", result);
            }
        });
}

void hold_to_device(Pipeline& pipeline, Pipeline& model, const std::vector<const Image*>& inputs,
                    const CaseLimits& limits, CaseResult& result, CaseImages& images) {
    const Schedule& schedule = pipeline.schedule();
    const std::vector<std::string> labels = outputs_of(limits.chain());
    pipeline.run(inputs);
    model.run(inputs);
    for (std::size_t output = 0; output < schedule.outputs.size() && result.comparison.passed(); ++output) {
        Image actual = pipeline.download(output);
        const bool is_value = actual.info().array.has_value();
        const Thresholds thresholds = for_stage(limits.of(labels[output]), schedule, actual);
        CaseImages pair{Raster(model.download(output)), Raster(std::move(actual)), thresholds};
        Comparison comparison = compare_rasters(*pair.expected, *pair.actual, thresholds);
        if (is_value && comparison.passed() && result.comparison.metrics) continue;  // a picture says more
        if (is_value)
            for (std::string& failure : comparison.failures) failure.insert(0, "'" + labels[output] + "': ");
        result.comparison = std::move(comparison);
        images = std::move(pair);
    }
    if (result.comparison.passed()) return;
    result.outcome = CaseResult::failed;
    find_divergence(pipeline, model, limits, result);
}

}  // namespace pixvet
