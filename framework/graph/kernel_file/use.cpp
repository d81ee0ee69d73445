#include "graph/kernel_file/use.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "check/argument_text.hpp"
#include "check/sampler_fix.hpp"
#include "graph/adapter.hpp"
#include "graph/kernel_file/arguments.hpp"
#include "graph/kernel_file/find_ports.hpp"
#include "graph/kernel_file/load.hpp"
#include "image/names.hpp"
#include "support/option_text.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

bool take_switch(GivenValues& given, const std::string& name, bool usual) {
    const std::optional<Word> value = given.option(name);
    if (!value) return usual;
    return given.read(*value, fmt::format("'{}' takes 0 or 1", name), [](const std::string& text) {
        const std::array<std::string_view, 8> words{"0", "1", "false", "true", "no", "yes", "off", "on"};
        const auto* const at = std::ranges::find(words, lower_case(text));
        if (at == words.end()) throw InputError(fmt::format("'{}' is neither on nor off", text));
        return (at - words.begin()) % 2 == 1;
    });
}

bool is_port(const Parameter& parameter, const KernelCall& call) {
    return std::ranges::count(call.ports, parameter.name, &FilePort::name) > 0;
}

int parse_white(const std::string& text) {
    const std::int64_t value = parse_count(text);
    if (value < 1 || value > 1 << 24) throw InputError(fmt::format("{} is out of range", text));
    return static_cast<int>(value);
}

void take_launch_options(GivenValues& given, KernelCall& call) {
    if (const std::optional<Word> items = given.option("global"))
        call.items = given.read(
            *items, "write such as ow*oh, iwxih or ow/2xoh/2, from the sides of the input and the output",
            [](const std::string& text) { return SizeRule(text, true); });
    if (const std::optional<Word> group = given.option("group"))
        call.group = given.read(
            *group, "write such as group=16x16 or group=256",
            [](const std::string& text) { return parse_size(parse_number<int>(text) ? text + "x1" : text); });
    if (const std::optional<Word> white = given.option("white"))
        call.white = given.read(*white, "'white' takes a whole number from 1 to 16777216", parse_white);
    call.is_partial = take_switch(given, "partial", false);
    call.widens = take_switch(given, "widen", true);
}

void take_ffmpeg_arguments(GivenValues& given, KernelCall& call) {
    const std::vector<Parameter>& parameters = call.signature.parameters;
    const std::size_t count = ffmpeg_parameters(call.signature);
    if (count < std::max<std::size_t>(parameters.size(), 2))
        given.reject(
            count < parameters.size()
                ? fmt::format("program_opencl has nothing to pass for '{}', which is parameter {} of '{}'",
                              parameters[count].name, count + 1, call.signature.name)
                : fmt::format("'{}' takes no frame index", call.signature.name),
            fmt::format("it passes the output, the frame index as an unsigned int, and the inputs. For any "
                        "other signature, write kernel=file={}:name={}",
                        call.file, call.signature.name));
    call.arguments[parameters[1].name] = PassValue(FrameIndex{});
    if (const std::optional<Word> inputs = given.option("inputs")) {
        const std::size_t images = count - 2;
        given.read(*inputs, "leave 'inputs' out, or change the kernel", [&](const std::string& text) {
            if (!std::cmp_equal(parse_count(text), images))
                throw InputError(fmt::format("'{}' has {} input{}, and not {}", call.signature.name, images,
                                             images == 1 ? "" : "s", text));
        });
    }
    // These say how FFmpeg pairs the frames of its inputs, and here each input has one.
    for (const char* name : {"eof_action", "shortest", "repeatlast", "ts_sync_mode"}) given.option(name);
}

void reject_leftover(const GivenValues& given, const KernelCall& call) {
    const Signature& signature = call.signature;
    const std::optional<Word> name = given.leftover();
    if (!name) return;
    const FileFilter& filter = given.filter();
    std::vector<std::string> options;
    options.reserve(filter.options.size());
    for (const FileOption& option : filter.options) options.push_back(option.name);
    if (filter.is_ffmpeg)
        given.reject(*name, fmt::format("'{}' has no option '{}'", filter.name, name->text),
                     suggest(name->text, options, "options"));

    std::vector<std::string> parameters;
    for (const Parameter& parameter : signature.parameters) {
        if (parameter.kind != Parameter::image) {
            if (name->text.find('.') == std::string::npos) parameters.push_back(parameter.name);
            if (const auto element = call.elements.find(parameter.name); element != call.elements.end())
                for (const Member& number : element->second.numbers)
                    if (!number.path.empty() &&
                        (parameters.empty() || parameters.back() != parameter.name + number.path))
                        parameters.push_back(parameter.name + number.path);
        } else if (parameter.name == name->text) {
            given.reject(*name, fmt::format("'{}' is an image, which takes no value", name->text),
                         "link images with labels, as in [in][b]kernel=..., and name their files with --with "
                         "b=FILE or -o LABEL=FILE");
        }
    }
    for (const FilePort& port : call.ports) {
        options.push_back(port.name + ".format");
        if (port.is_output) options.push_back(port.name + ".size");
    }
    // As 'pixvet check' calls them.
    for (const auto& [other, own] : {std::pair{"local", "group"}, {"kernel", "name"}})
        if (name->text == other)
            given.reject(*name, fmt::format("'{}' has no parameter '{}'", signature.name, other),
                         fmt::format("did you mean '{}'?", own));
    const bool is_option = !closest(name->text, parameters) && closest(name->text, options);
    given.reject(*name, fmt::format("'{}' has no parameter '{}'", signature.name, name->text),
                 suggest(name->text, is_option ? options : parameters, "parameters"));
}

void reject_missing(const GivenValues& given, const KernelCall& call) {
    for (const Parameter& parameter : call.signature.parameters) {
        if (is_port(parameter, call) || call.arguments.contains(parameter.name)) continue;
        const bool is_option =
            std::ranges::count(given.filter().options, parameter.name, &FileOption::name) > 0;
        given.reject(fmt::format("'{}' needs a value for '{}', whose type is {}", call.signature.name,
                                 parameter.name, parameter.spelling),
                     fmt::format("add :{}{}=VALUE, which takes {}", is_option ? "arg." : "", parameter.name,
                                 describe_values(parameter, call)));
    }
}

}  // namespace

FilterUse read_file_use(std::string_view chain, const FilterSyntax& syntax, const FileFilter& filter,
                        const std::filesystem::path& folder) {
    GivenValues given(chain, syntax, filter, folder);
    auto [source, program, summary] = load_kernel(given);
    KernelCall call{.file = source.name,
                    .folder = folder,
                    .signature = summary->signature,
                    .elements = elements_of(*program, summary->signature),
                    .gives_colour = filter.is_ffmpeg};
    require_passable(call, given);
    take_ports(*summary, call, given);
    if (filter.is_ffmpeg) {
        take_ffmpeg_arguments(given, call);
    } else {
        for (const Parameter& parameter : call.signature.parameters)
            if (!is_port(parameter, call))
                if (std::optional<FileArgument> argument = take_argument(parameter, call, given))
                    call.arguments[parameter.name] = std::move(*argument);
    }
    take_launch_options(given, call);
    if (take_switch(given, "fix_samplers", false)) source.defines.emplace_back(sampler_fix_macro);
    // A mistyped name is the likelier cause of a missing value.
    reject_leftover(given, call);
    reject_missing(given, call);

    return {.entry = std::make_shared<FilterEntry>(
                FilterEntry{.name = filter.name,
                            .summary = filter.summary,
                            .filter = make_filter(std::move(call)),
                            .files = &adapter_files(),
                            .source = std::make_shared<Source>(std::move(source))}),
            .text = syntax.text};
}

}  // namespace pixvet
