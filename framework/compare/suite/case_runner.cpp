#include "compare/suite/case_runner.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compare/metrics/thresholds.hpp"
#include "compare/suite/stages.hpp"
#include "compare/suite/stored_reference.hpp"
#include "image/reader.hpp"
#include "runtime/tile/run_once.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

std::vector<Image> load_inputs(const Case& test, const Chain& chain, const ReadOptions& read) {
    const std::vector<std::string> labels = inputs_of(chain);
    for (const auto& [label, file] : test.with)
        if (std::ranges::count(labels, label) == 0)
            throw InputError(
                fmt::format("the chain has no input [{}]: {}", label, suggest(label, labels, "inputs")));
    if (labels.empty()) return {};
    if (labels.size() != test.with.size() + 1)
        throw InputError(
            fmt::format("the chain takes {}: name all but one in 'with', and that one in 'input'",
                        join_words(labels, "and")));
    std::vector<Image> inputs;
    inputs.reserve(labels.size());
    for (const std::string& label : labels)
        inputs.push_back(load_file(test.with.contains(label) ? test.with.at(label) : test.input, read).image);
    return inputs;
}

void require_own_limit(const Case& test, Depth depth) {
    if (test.inherits_max_diff && allows_any_float(test.thresholds, depth))
        throw InputError(float_limit_warning(test.thresholds) +
                         "\n  help: give this case a max_diff of its own");
}

std::size_t chosen_output(const Case& test, const Chain& chain) {
    const std::vector<std::string> labels = outputs_of(chain);
    if (test.output.empty() && labels.size() == 1) return 0;
    const auto at = std::ranges::find(labels, test.output);
    if (at == labels.end())
        throw InputError(fmt::format("'output' must name one of the chain's: {}",
                                     suggest(test.output, labels, "outputs")));
    return at - labels.begin();
}

}  // namespace

CaseRunner::CaseRunner(const Suite& suite, const DeviceInfo& device, Settings settings)
    : suite_(suite), device_(device), settings_(std::move(settings)) {}

Runner& CaseRunner::runner_for(const DeviceInfo& device) {
    const auto [at, is_new] = runners_.try_emplace(device.index, device);
    if (is_new && settings_.on_opening) settings_.on_opening(at->second);
    return at->second;
}

void CaseRunner::run(const Case& test, CaseResult& result, CaseImages& images) {
    result = {.name = test.name,
              .chain = test.chain,
              .input = test.input.string(),
              .expected = test.against == Case::opencv ? "OpenCV" : test.reference};
    images = {.thresholds = test.thresholds};
    if (!test.mask.empty()) images.thresholds.mask = load_file(test.mask, settings_.read).image;
    const Chain chain = parse_chain(test.chain, Registry::global(), suite_.folder);
    const std::vector<Image> loaded = load_inputs(test, chain, settings_.read);
    std::vector<const Image*> inputs;
    std::vector<ImageInfo> infos;
    for (const Image& image : loaded) {
        inputs.push_back(&image);
        infos.push_back(image.info());
    }

    if (test.against != Case::file && !test.output.empty()) chosen_output(test, chain);  // for its error

    const RunSettings settings{.optimize = test.optimize, .keeps_stages = test.against != Case::file};
    if (test.against == Case::opencv) {
        Pipeline pipeline(runner_for(device_), chain, infos, settings);
        hold_to_opencv(pipeline, inputs, result, images);
    } else if (test.against == Case::device) {
        const DeviceInfo other = choose_device(list_devices(), test.reference);
        result.expected = other.name;
        if (other.index == device_.index)
            throw InputError(fmt::format(
                "{} would be compared with itself: see 'pixvet devices', and choose another with --device",
                other.name));
        Pipeline pipeline(runner_for(device_), chain, infos, settings);
        Pipeline model(runner_for(other), chain, infos, settings);
        hold_to_device(pipeline, model, inputs, result, images);
    } else {
        const std::size_t output = chosen_output(test, chain);
        images.actual = std::move(run_once(runner_for(device_), chain, inputs, settings)[output]);
        require_own_limit(test, images.actual->info().depth);
        if (hold_to_file(test, settings_.update, settings_.read, result, images))
            result.accept = settings_.update_command(test.name);
    }
    if (result.comparison.metrics) require_own_limit(test, result.comparison.metrics->compared_as.depth);
}

}  // namespace pixvet
