#include "launch_flags.hpp"

#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "support/option_text.hpp"

namespace pixvet::cli {
namespace {

/// Puts the flag and its text before a complaint.
template <class Value>
Value parse_flag(const char* flag, const std::string& text, Value (*parse)(std::string_view)) {
    try {
        return parse(text);
    } catch (const InputError& error) {
        throw InputError(fmt::format("{} {}: {}", flag, text, error.what()));
    }
}

}  // namespace

void add_launch_flags(CLI::App& command, LaunchOptions& launch) {
    const auto add_named = [&](const char* flag, NamedValues& values, const char* form, const char* help) {
        const auto take = [flag, &values](const std::vector<std::string>& texts) {
            for (const std::string& text : texts) values.push_back(parse_flag(flag, text, parse_named_value));
        };
        command.add_option_function<std::vector<std::string>>(flag, take, help)
            ->type_name(form)
            ->allow_extra_args(false);
    };
    const auto add_axes = [&](const char* flag, std::vector<std::int64_t>& axes, const char* help) {
        const auto take = [flag, &axes](const std::string& text) {
            if (!text.empty()) axes = parse_flag(flag, text, parse_axes);
        };
        command.add_option_function<std::string>(flag, take, help)->type_name("X[,Y[,Z]]");
    };
    const auto take_size = [&launch](const std::string& text) {
        if (!text.empty()) launch.size = parse_flag("--size", text, parse_size);
    };
    command.add_option_function<std::string>("--size", take_size, "Of every image")->type_name("WxH");
    command
        .add_option("--pixel", launch.pixel,
                    "Of every image: r8, rgba8 (the default), rgba16, r32f, r16ui, ...")
        ->type_name("FORMAT");
    add_named(
        "--image", launch.images, "NAME=WxH[xD][:FORMAT][:ACCESS]",
        "One image, which may be read-only or write-only on the host; NAME=OTHER binds one to two ports");
    add_named("--arg", launch.args, "NAME=VALUE",
              "A scalar, a vector as 1,2, a struct as bytes:COUNT or hex:DIGITS, or unset");
    add_named("--buffer", launch.buffers, "NAME=BYTES[:read-only]",
              "A global, constant or local pointer; NAME=OTHER passes one buffer twice, and "
              "NAME=BYTES@OTHER+START a sub-buffer that overlaps it");
    add_named("--sampler", launch.samplers, "NAME=COORDS,ADDRESS,FILTER",
              "normalized or unnormalized; none, clamp, clamp-to-edge, repeat or mirrored-repeat; "
              "nearest or linear");
    add_axes("--global", launch.global, "The default is the first output's size, rounded up to --local");
    add_axes("--local", launch.local, "The default is the driver's choice");
    add_axes("--offset", launch.offset, "The global offset");
}

}  // namespace pixvet::cli
