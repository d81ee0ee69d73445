#include "compare/suite/replay.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <utility>

#include "checking/launch_text.hpp"
#include "compare/metrics/pictures.hpp"
#include "compare/suite/recorded_sources.hpp"
#include "image/array_file.hpp"
#include "runtime/range_choice.hpp"
#include "runtime/single_launch.hpp"

namespace pixvet {
namespace {

/// What each recorded parameter is called now. A host passes arguments by place, so that counts, unless the
/// kernel has gained or lost some.
std::string present_name(const RecordedLaunch& recorded, const Signature& signature,
                         const std::string& name) {
    const auto at = std::ranges::find(recorded.parameters, name);
    return at != recorded.parameters.end() && recorded.parameters.size() == signature.parameters.size()
               ? signature.parameters[at - recorded.parameters.begin()].name
               : name;
}

/// The data is all there beforehand, so a launch may leave any of it alone.
Launch launch_to_replay(const RecordedLaunch& recorded, const ReadyKernel& kernel, bool is_trusted) {
    const Summary& summary = kernel.checker->summary();
    Signature then = summary.signature;
    if (recorded.parameters.size() == then.parameters.size())
        for (std::size_t i = 0; i < then.parameters.size(); ++i)
            then.parameters[i].name = recorded.parameters[i];
    Launch launch = launch_for(recorded.launch, then);
    for (auto& [name, argument] : std::exchange(launch.arguments, {}))
        launch.arguments.emplace(present_name(recorded, summary.signature, name), std::move(argument));
    if (!launch.range) throw InputError("the recorded launch has no range");
    MemoryId unused = std::ssize(launch.arguments) + 1;
    for (const Parameter& parameter : summary.signature.parameters) {
        const auto at = launch.arguments.find(parameter.name);
        if (at == launch.arguments.end() || is_local_buffer(parameter)) continue;
        if (auto* image = std::get_if<ImageArgument>(&at->second)) {
            image->partial = true;
            if (!image->memory) image->memory = unused++;
            if (!image->size) launch.arguments.erase(at);  // the edited kernel has gained it
        } else if (auto* buffer = std::get_if<BufferArgument>(&at->second)) {
            if (buffer->start != 0)
                throw InputError("a replay cannot give a kernel buffers that overlap in part");
            if (!buffer->memory) buffer->memory = unused++;
        }
    }
    launch.device = kernel.limits;
    launch.trusted = is_trusted;
    // Another device may have smaller work-groups.
    if (const std::optional<Extent>& group = launch.range->local;
        group && !depends_on_group(summary) &&
        (*group)[0] * (*group)[1] * (*group)[2] > kernel.limits.group_items)
        launch.range->local.reset();
    return launch;
}

/// An image has its layers one below the other. A buffer has rows of `columns` numbers, and zeros at its end.
Raster raster_of(const Value& array, std::int64_t columns) {
    constexpr std::int64_t usual_columns = 1024;
    const std::int64_t count = std::ssize(array.bytes) / sample_bytes(array.type);
    const bool is_image = array.shape.size() >= 3 && array.shape.back() <= 4;
    const int bands = is_image ? static_cast<int>(array.shape.back()) : 1;
    const std::int64_t width =
        std::clamp<std::int64_t>(is_image      ? static_cast<std::int64_t>(array.shape.end()[-2])
                                 : columns > 0 ? columns
                                               : usual_columns,
                                 1, std::clamp<std::int64_t>(count, 1, INT_MAX));
    const std::int64_t height = std::clamp<std::int64_t>((count / bands + width - 1) / width, 1, INT_MAX);
    return make_raster({{static_cast<int>(width), static_cast<int>(height)}, bands, array.type},
                       [&](std::span<std::byte> bytes) {
                           std::fill(std::copy_n(array.bytes.begin(),
                                                 std::min(array.bytes.size(), bytes.size()), bytes.begin()),
                                     bytes.end(), std::byte{0});
                       });
}

void compare_data(const Case& test, const std::string& name, const RecordedData& files, const Value& expected,
                  const Value& actual, const Thresholds& thresholds, PictureTally& tally) {
    require_own_limit(test, test.thresholds, expected.type);
    const Raster one = raster_of(expected, files.columns);
    const Raster other = raster_of(actual, files.columns);
    Comparison comparison = compare_rasters(one, other, thresholds);
    if (!comparison.passed() && comparison.metrics && expected.shape.size() == 1)
        comparison.notes.push_back(fmt::format(
            "the worst is number {} of the buffer, which is shown in rows of {}",
            std::int64_t{comparison.metrics->worst.y} * one.info().size.width + comparison.metrics->worst.x,
            one.info().size.width));
    tally.add("'" + name + "'", 1, comparison, one, other);
}

}  // namespace

bool replay(const Case& test, Runner& runner, bool update, CaseResult& result, CaseImages& images) {
    const std::filesystem::path folder = std::filesystem::path(test.reference).parent_path();
    RecordedLaunch recorded = RecordedLaunch::read(test.reference);
    result.expected = fmt::format("{}, from {}", test.reference, recorded.device);
    result.chain = recorded.kernel;
    if (!test.output.empty() && !recorded.data.contains(test.output))
        throw InputError(fmt::format("'output' must name an image or a buffer of '{}'", recorded.kernel));
    EditedSource edited(folder / recorded.source);
    result.comparison.notes = edited.notes();
    Source source = edited.source();
    source.kernel = recorded.kernel;
    const ReadyKernel& kernel = runner.ready(source, recorded.kernel);
    const CheckedLaunch checked =
        kernel.checker->admit(launch_to_replay(recorded, kernel, runner.allows_unproven()));

    std::map<std::string, Value> before;
    const auto now = [&](const std::string& name) {
        return present_name(recorded, kernel.checker->summary().signature, name);
    };
    LaunchData data;
    for (const auto& [name, files] : recorded.data)
        data[now(name)] = (before[name] = load_array(folder / files.before)).bytes;
    data = run_launch(runner, checked, std::move(data));

    PictureTally tally;
    std::map<std::string, Value> made;
    for (const auto& [name, files] : recorded.data) {
        if (files.after.empty() && data.at(now(name)) == before.at(name).bytes) continue;
        const Value expected = files.after.empty() ? before.at(name) : load_array(folder / files.after);
        if (expected.bytes.size() != data.at(now(name)).size())
            throw InputError(fmt::format("the data of '{}' has two sizes, before and after", name));
        const Value& actual = made[name] = {expected.type, expected.shape, std::move(data.at(now(name)))};
        if (test.output.empty() || test.output == name)
            compare_data(test, name, files, expected, actual, images.thresholds, tally);
    }
    for (const std::string& note : edited.notes()) tally.note(note);
    result.comparison = tally.comparison();
    images.expected = tally.rasters().expected;
    images.actual = tally.rasters().actual;
    const bool may_write = update && test.keeps_reference.empty();
    if (may_write) edited.accept();
    if (result.comparison.passed()) return false;
    result.outcome = CaseResult::failed;
    if (!may_write) return test.keeps_reference.empty();
    for (const auto& [name, array] : made) recorded.data.at(name).after = save_data(folder, array);
    recorded.device = runner.device_info().name;
    recorded.write(test.reference);
    result.outcome = CaseResult::updated;
    result.message = fmt::format("replaced '{}'", test.reference);
    return false;
}

}  // namespace pixvet
