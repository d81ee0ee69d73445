#include "recorder.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>

#include "check/build_options.hpp"
#include "checking/launch_text.hpp"
#include "compiler/client/protocol.hpp"
#include "graph/kernel_file/ports.hpp"
#include "image/raster.hpp"
#include "support/files.hpp"
#include "support/json.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace pixvet::cli {
namespace {

namespace fs = std::filesystem;
using watch::Saving;

constexpr int most_cases = 1000;

constexpr const char* suite_head =
    R"(# Launches that `pixvet watch --record` saved. `pixvet test` replays them, and asks for the very same numbers.
# Another device may round otherwise: give a case its limits, such as max_diff, or give them to all below [defaults].
version = 1
)";

std::int64_t bytes_in(const Launch& launch, const Parameter& parameter) {
    if (const auto* image = launch.find<ImageArgument>(parameter.name))
        return std::int64_t{image->size->width} * image->size->height * image->depth.value_or(1) *
               channels_of(image->format->order) * channel_bytes(image->format->type);
    const auto* buffer = launch.find<BufferArgument>(parameter.name);
    return buffer != nullptr && buffer->memory ? buffer->bytes : 0;
}

std::optional<MemoryId> memory_at(const Launch& launch, const Parameter& parameter) {
    if (const auto* image = launch.find<ImageArgument>(parameter.name)) return image->memory;
    const auto* buffer = launch.find<BufferArgument>(parameter.name);
    return buffer != nullptr ? buffer->memory : std::nullopt;
}

/// The first parameter that has an object stands for all that do. Throws InputError for what cannot be
/// replayed.
std::vector<Saving> savings_for(const watch::WatchedKernel& kernel, const Launch& launch) {
    if (!kernel.source().linked.empty()) throw InputError("its program is linked from several sources");
    const std::vector<Parameter>& parameters = kernel.signature().parameters;
    std::vector<Saving> savings(parameters.size(), Saving::nothing);
    for (int i = 0; i < std::ssize(parameters); ++i) {
        const Parameter& parameter = parameters[i];
        const auto* image = launch.find<ImageArgument>(parameter.name);
        const auto* buffer = launch.find<BufferArgument>(parameter.name);
        if (!launch.arguments.contains(parameter.name) || (image != nullptr && !has_name(*image->format)))
            throw InputError(
                fmt::format("the type or the format of '{}' cannot be recorded", parameter.name));
        const std::optional<MemoryId> first = memory_at(launch, parameter);
        if (!first) continue;
        if (bytes_in(launch, parameter) != bytes_in(launch, parameters[*first]) ||
            (buffer != nullptr && buffer->start != 0))
            throw InputError(
                fmt::format("'{}' overlaps '{}' in part", parameter.name, parameters[*first].name));
        if (image != nullptr ? parameter.access != Access::read_only
                             : pointer_use(kernel.summary(), i).writes)
            savings[*first] = Saving::before_and_after;
        else if (savings[*first] == Saving::nothing)
            savings[*first] = Saving::before;
    }
    return savings;
}

Value array_of_image(const ImageArgument& image) {
    using enum ChannelType;
    const ChannelType type = image.format->type;
    const char kind = is_any_of(type, half, single)                             ? 'f'
                      : is_any_of(type, snorm8, snorm16, sint8, sint16, sint32) ? 'i'
                                                                                : 'u';
    Value array{find_sample_type(kind, channel_bytes(type)).value()};
    if (image.depth) array.shape.push_back(*image.depth);
    for (const int side : {image.size->height, image.size->width, channels_of(image.format->order)})
        array.shape.push_back(side);
    return array;
}

/// The bytes from one row of a buffer to the next, if a pitch or a width among the arguments tells; else 0.
std::int64_t row_bytes_of(const Summary& summary, const Launch& launch, int pointer) {
    std::int64_t bytes = 0;
    const std::vector<Parameter>& parameters = summary.signature.parameters;
    for (int i = 0; i < std::ssize(parameters) && launch.range->dimensions > 1; ++i) {
        const auto* number = launch.find<NumberArgument>(parameters[i].name);
        const std::string name = lower_case(parameters[i].name);
        if (number == nullptr || number->type.element.is_float || number->lanes[0] > INT32_MAX ||
            name.find("offset") != std::string::npos)
            continue;
        const double unit =
            bytes_per_unit(summary, pointer, Op::input, Input{Input::scalar, i}.packed()).value_or(0);
        bytes = std::max(bytes, static_cast<std::int64_t>(unit * static_cast<double>(number->lanes[0])));
    }
    return bytes;
}

/// The checker was told only the values that it needs.
void fill_in_values(const Signature& signature, const watch::SeenData& data, Launch& launch) {
    for (std::size_t i = 0; i < signature.parameters.size(); ++i) {
        const Parameter& parameter = signature.parameters[i];
        const auto bytes = std::as_bytes(std::span(data.before.at(i)));
        Argument& argument = launch.arguments.at(parameter.name);
        if (!is_any_of(parameter.kind, Parameter::number, Parameter::record)) continue;
        if (bytes.empty()) throw InputError(fmt::format("'{}' is too large to be recorded", parameter.name));
        if (parameter.kind == Parameter::record)
            argument = StructValue{{bytes.begin(), bytes.end()}, true};
        else if (parameter.type.element == Type{16, true})
            throw InputError(fmt::format("'{}' is a half, which cannot be recorded", parameter.name));
        else
            argument = number_argument(parameter.type, bytes);
    }
}

/// From the working folder if it lies there. It never leads out of a folder.
std::string name_in_recording(const std::string& path) {
    const fs::path near =
        fs::path(path).is_absolute() ? fs::path(path).lexically_relative(identity_of(".")) : fs::path(path);
    const std::string name = watch::path_below(stays_below(near) ? near.string() : path);
    return name.empty() ? "." : name;
}

}  // namespace

Recorder::Recorder(fs::path folder, std::vector<std::string> kernels, std::int64_t most_bytes)
    : folder_(std::move(folder)), kernels_(std::move(kernels)), most_bytes_(most_bytes), suite_(suite_head) {
    const fs::path suite = folder_ / "suite.toml";
    if (std::error_code ignored; fs::exists(suite, ignored))
        throw InputError(
            fmt::format("--record would replace '{}'; remove its folder, or name another", suite.string()));
    make_folders_for(suite);
    require_writable(suite);
}

bool Recorder::is_chosen(const std::string& kernel) const {
    return kernels_.empty() || std::ranges::any_of(kernels_, [&](const std::string& name) {
               return fnmatch(name.c_str(), kernel.c_str(), 0) == 0;
           });
}

std::optional<watch::RecordOrder> Recorder::choose(const watch::WatchedKernel& kernel, const Launch& launch,
                                                   Verdict verdict) {
    const Signature& signature = kernel.signature();
    if (!is_chosen(signature.name)) return std::nullopt;
    try {
        if (verdict == Verdict::unsafe) throw InputError("it is unsafe, so a replay would be refused");
        if (result_.cases + std::ssize(tickets_) >= most_cases)
            throw InputError(fmt::format("a recording has at most {} launches", most_cases));
        const std::vector<Saving> savings = savings_for(kernel, launch);
        std::int64_t bytes = result_.bytes;
        for (std::size_t i = 0; i < savings.size(); ++i)
            if (savings[i] != Saving::nothing)
                bytes += bytes_in(launch, signature.parameters[i]) * (savings[i] == Saving::before ? 1 : 2);
        if (bytes > most_bytes_ || bytes - result_.bytes > INT32_MAX)
            throw InputError(bytes > most_bytes_ ? "its data would pass --record-limit"
                                                 : "its data has more than 2 GiB");
        tickets_[++issued_] = {&kernel, launch, savings};
        return watch::RecordOrder{issued_, savings};
    } catch (const InputError& error) {
        result_.left_out.emplace(signature.name, error.what());
        return std::nullopt;
    }
}

void Recorder::take(const watch::SeenData& data) {
    auto ticket = tickets_.extract(data.ticket);
    if (ticket.empty()) return;
    try {
        if (!data.obstacle.empty()) throw InputError(data.obstacle);
        save(ticket.mapped(), data);
    } catch (const std::exception& error) {
        result_.left_out.emplace(ticket.mapped().kernel->signature().name, error.what());
    }
}

std::string Recorder::save_source(const Source& given) {
    Source source = given;
    source.kernel.clear();
    source.contracts.clear();
    const fs::path home = fmt::format("sources/{:.64}-{}", fs::path(source.name).stem().string(),
                                      hash_of(pack(source)).substr(0, 8));
    if (saved_.contains(home)) return home / "source.json";
    source.embedded[source.name] = source.text;
    for (auto* paths : {&source.include_folders, &source.preludes})
        std::ranges::transform(*paths, paths->begin(), name_in_recording);
    RecordedSource recorded{name_in_recording(source.name), build_options_of(source)};
    for (const auto& [path, stored] : source.embedded) {
        const std::string name = name_in_recording(path);
        if (name.ends_with(".folder") || std::ranges::count(recorded.files, name) > 0) continue;
        const std::string text = replace_all(text_of_file(stored), "\r\n", "\n");
        std::vector<std::string> places = tree_.files_with(text);
        std::erase_if(places,
                      [&](const fs::path& place) { return place.filename() != fs::path(path).filename(); });
        if (std::error_code ignored; std::ranges::count(places, name) == 0 &&
                                     fs::is_regular_file(name, ignored) &&
                                     read_text(name, Source::most_bytes) == text)
            places.push_back(name);
        for (std::string& place : places)
            place = identity_of(place).lexically_relative(identity_of(folder_ / home));
        if (!places.empty()) recorded.originals[name] = {places, hash_of(text)};
        make_folders_for(folder_ / home / name);
        write_file(folder_ / home / recorded.files.emplace_back(name), text);
    }
    recorded.write(folder_ / home / "source.json");
    saved_.insert(home);
    return home / "source.json";
}

void Recorder::save(Ticket& ticket, const watch::SeenData& data) {
    const watch::WatchedKernel& kernel = *ticket.kernel;
    const Signature& signature = kernel.signature();
    fill_in_values(signature, data, ticket.launch);
    RecordedLaunch recorded{signature.name, save_source(kernel.source()), ticket.launch.device->name,
                            options_for(ticket.launch, signature)};
    for (const Parameter& parameter : signature.parameters) recorded.parameters.push_back(parameter.name);
    const std::map<std::string, Element> elements = elements_of(*kernel.program(), signature);
    for (int i = 0; i < std::ssize(ticket.savings); ++i) {
        if (ticket.savings[i] == Saving::nothing) continue;
        const std::string& name = signature.parameters[i].name;
        RecordedData& files = recorded.data[name];
        Value array{elements.contains(name) ? elements.at(name).scalar() : SampleType::u8};
        if (const auto* image = ticket.launch.find<ImageArgument>(name)) {
            array = array_of_image(*image);
        } else {
            if (data.before[i].size() % sample_bytes(array.type) != 0) array.type = SampleType::u8;
            array.shape = {data.before[i].size() / sample_bytes(array.type)};
            files.columns = row_bytes_of(kernel.summary(), ticket.launch, i) / sample_bytes(array.type);
        }
        const auto save_as = [&](const std::string& contents, std::string& file) {
            const auto bytes = std::as_bytes(std::span(contents));
            array.bytes.assign(bytes.begin(), bytes.end());
            file = save_data(folder_, array);
            if (saved_.insert(file).second) result_.bytes += std::ssize(bytes);
        };
        save_as(data.before[i], files.before);
        if (ticket.savings[i] == Saving::before_and_after) save_as(data.after.at(i), files.after);
    }
    const int count = ++counts_[signature.name];
    const std::string name = count == 1 ? signature.name : fmt::format("{}-{}", signature.name, count);
    const std::string file = fmt::format("{:03}-{:.64}.json", result_.cases + 1, signature.name);
    recorded.write(folder_ / file);
    // A JSON string is one of TOML too.
    suite_ += fmt::format("\n[[case]]\nname = {}launch = {}", pixvet::text_of(Json(name)),
                          pixvet::text_of(Json(file)));
    write_file(folder_ / "suite.toml", suite_);
    result_.suite = folder_ / "suite.toml";
    ++result_.cases;
}

RecordingResult Recorder::result(const std::vector<watch::KernelRecord>& seen) const {
    RecordingResult all = result_;
    for (const auto& [number, ticket] : tickets_)
        all.left_out.emplace(ticket.kernel->signature().name, "its process ended first");
    for (const watch::KernelRecord& record : seen)
        if (is_chosen(record.report.kernel) && record.counts.all_not_checked() > 0)
            all.left_out.emplace(record.report.kernel, "it is not checked");
    std::vector<std::string> names;
    names.reserve(seen.size());
    for (const watch::KernelRecord& record : seen) names.push_back(record.report.kernel);
    for (const std::string& wanted : kernels_)
        if (std::ranges::none_of(names, [&](const std::string& name) {
                return fnmatch(wanted.c_str(), name.c_str(), 0) == 0;
            }))
            all.left_out.emplace(wanted, names.empty()
                                             ? "it was not launched"
                                             : "it was not launched; " + suggest(wanted, names, "kernels"));
    return all;
}

}  // namespace pixvet::cli
