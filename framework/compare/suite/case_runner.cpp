#include "compare/suite/case_runner.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compare/metrics/pair.hpp"
#include "compare/metrics/pictures.hpp"
#include "compare/metrics/thresholds.hpp"
#include "compare/suite/replay.hpp"
#include "compare/suite/stages.hpp"
#include "compare/suite/stored_reference.hpp"
#include "compare/suite/stored_values.hpp"
#include "graph/page_input.hpp"
#include "image/encoding.hpp"
#include "runtime/pipeline.hpp"
#include "support/text.hpp"
#include "verify/reference_chain.hpp"

namespace pixvet {
namespace {

SideInputs load_sides(const Case& test, const Chain& chain, const ReadOptions& read) {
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
    SideInputs sides;
    for (const std::string& label : labels)
        sides.push_back(test.with.contains(label) ? load_side_input(test.with.at(label), read) : nullptr);
    return sides;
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

/// The case's output, or else all outputs and values in their order.
void hold_to_chain(const Case& test, Runner& runner, const CaseLimits& limits, Chain other,
                   const std::vector<const Image*>& inputs, CaseResult& result, CaseImages& images) {
    const Chain& chain = limits.chain();
    make_output(other, test.output);
    if (test.output.empty()) other = with_values_as_outputs(other);
    std::vector<Image> expected =
        run_as_reference(runner, other, in_order_of(other, inputs_of(chain), inputs));
    std::vector<Image> actual =
        run_once(runner, chain, inputs, {.optimize = test.optimize, .keeps_stages = false});
    if (!test.output.empty()) {
        const auto keep_only = [](std::vector<Image>& all, std::size_t one) {
            std::swap(all.front(), all.at(one));
            all.erase(all.begin() + 1, all.end());
        };
        if (expected.size() > 1) keep_only(expected, chosen_output(test, other));
        keep_only(actual, chosen_output(test, chain));
    }
    if (expected.size() != actual.size())
        throw InputError(fmt::format("the chain gives {}, and its reference {}; name one in 'output'",
                                     join_words(outputs_of(chain), "and"),
                                     join_words(outputs_of(other), "and")));
    PictureTally tally;
    for (std::size_t i = 0; i < actual.size(); ++i) {
        const Raster one(std::move(expected[i]));
        const Raster made(std::move(actual[i]));
        const std::string label = test.output.empty() ? outputs_of(chain)[i] : test.output;
        const Thresholds own = limits.of(label);
        if (has_white(one.info().type) && has_white(made.info().type))
            require_own_limit(test, own, common_type(one.info().type, made.info().type));
        tally.add(actual.size() > 1 ? "'" + label + "'" : "", 1, compare_rasters(one, made, own), one, made);
    }
    result.comparison = tally.comparison();
    images.expected = tally.rasters().expected;
    images.actual = tally.rasters().actual;
    if (!result.comparison.passed()) result.outcome = CaseResult::failed;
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
    Thresholds thresholds = test.thresholds;
    if (!test.mask.empty()) thresholds.mask = load_file(test.mask, settings_.read).image;
    images = {.thresholds = thresholds};
    if (test.against == Case::recording) {
        if (replay(test, runner_for(device_), settings_.update, result, images))
            result.accept = settings_.update_command(test.name);
        return;
    }
    Chain chain = parse_chain(test.chain, Registry::global(), suite_.folder);
    make_output(chain, test.output);
    if (test.output.empty() && (test.against == Case::other_chain || test.against == Case::device))
        chain = with_values_as_outputs(chain);
    ReadOptions read = test.read;
    read.max_pixels = settings_.read.max_pixels;
    const SideInputs sides = load_sides(test, chain, read);
    std::optional<FileReader> file;
    const std::vector<std::size_t> pictures =
        sides.empty() ? std::vector<std::size_t>{0} : chosen_pages(file.emplace(test.input, read));
    Chain other;
    if (test.against == Case::other_chain)
        other = parse_chain(test.reference, Registry::global(), suite_.folder);
    if (file)
        for (Chain* each : {&chain, &other}) *each = with_codes_of(file->header(), *each);
    const CaseLimits limits(test, chain, thresholds);
    const bool is_stored = test.against == Case::file;
    if (test.against == Case::values && pictures.size() > 1)
        throw InputError("values are those of one page, so give the case a 'page'");
    const std::size_t output = is_stored || !test.output.empty() ? chosen_output(test, chain) : 0;
    images.thresholds =
        test.against == Case::values ? limits.for_values() : limits.of(outputs_of(chain).at(output));

    std::vector<OutputPage> pages;
    for (std::size_t page = 0; page < pictures.size() && !result.is_bad(); ++page) {
        if (file) file->seek(pictures[page]);
        PageInput input(chain, file ? &*file : nullptr, sides,
                        {.may_carry_indices = is_stored,
                         .stores_straight_alpha = is_stored && stores_straight_alpha(test.reference)});
        const std::optional<Image> main = file ? std::optional(input.load()) : std::nullopt;
        const std::vector<const Image*> inputs = images_with(input.sides(), main ? &*main : nullptr);
        if (is_stored) {
            Image made = std::move(run_once(runner_for(device_), chain, inputs,
                                            {.optimize = test.optimize, .keeps_stages = false})[output]);
            pages.push_back({input.restored(std::move(made)), input.metadata()[output]});
            require_own_limit(test, images.thresholds,
                              pages.back().metadata.type.value_or(pages.back().raster.info().type));
            continue;
        }
        result.comparison = {};
        hold_to_model(test, limits, other, inputs, result, images);
        if (result.is_bad() && pictures.size() > 1)
            result.message = fmt::format("page {}: {}", page + 1, result.message);
    }
    if (is_stored && hold_to_file(test, pages, settings_.update, settings_.read, result, images))
        result.accept = settings_.update_command(test.name);
    if (result.comparison.metrics && test.against != Case::other_chain &&
        has_white(images.expected->info().type))
        require_own_limit(test, images.thresholds,
                          common_type(images.expected->info().type, images.actual->info().type));
}

void CaseRunner::hold_to_model(const Case& test, const CaseLimits& limits, const Chain& other_chain,
                               const std::vector<const Image*>& inputs, CaseResult& result,
                               CaseImages& images) {
    const Chain& chain = limits.chain();
    std::vector<ImageInfo> infos;
    infos.reserve(inputs.size());
    for (const Image* image : inputs) infos.push_back(image->info());
    const RunSettings settings{.optimize = test.optimize, .keeps_stages = true};
    if (test.against == Case::opencv) {
        Pipeline pipeline(runner_for(device_), chain, infos, settings);
        hold_to_opencv(pipeline, inputs, limits, result, images);
    } else if (test.against == Case::values) {
        Pipeline pipeline(runner_for(device_), chain, infos, settings);
        pipeline.run(inputs);
        std::vector<MeasuredValue> values = pipeline.download_values();
        if (!test.output.empty())
            std::erase_if(values, [&](const MeasuredValue& one) { return one.name != test.output; });
        if (hold_to_values(test, values, settings_.update, result, images))
            result.accept = settings_.update_command(test.name);
    } else if (test.against == Case::other_chain) {
        hold_to_chain(test, runner_for(device_), limits, other_chain, inputs, result, images);
    } else {
        const DeviceInfo other = choose_device(list_devices(), test.reference);
        result.expected = other.name;
        if (other.index == device_.index)
            throw InputError(fmt::format(
                "{} would be compared with itself: see 'pixvet devices', and choose another with --device",
                other.name));
        Pipeline pipeline(runner_for(device_), chain, infos, settings);
        Pipeline model(runner_for(other), chain, infos, settings);
        hold_to_device(pipeline, model, inputs, limits, result, images);
    }
}

}  // namespace pixvet
