#include "graph/kernel_file/implied.hpp"

#include <algorithm>

#include "check/size_names.hpp"

namespace pixvet {
namespace {

/// The image that the rest of a name, such as the "src" of src_width, stands for.
std::optional<std::string> image_named(const std::string& rest, const KernelCall& call) {
    std::string output;  // the first input stands in for it if there are only values
    for (const FilePort& port : call.ports) {
        if (!rest.empty() && folded_name(port.name) == rest && !port.is_value()) return port.name;
        if (output.empty() && port.is_output && !port.is_value()) output = port.name;
    }
    for (const std::string_view word : {"src", "source", "in", "input"})
        if (rest == word) return "";
    for (const std::string_view word : {"", "n", "num", "image", "img", "dst", "dest", "out", "output"})
        if (rest == word) return output;
    return std::nullopt;
}

std::optional<Measure> measure_named(const std::string& name, const SizeWord& size, const KernelCall& call) {
    std::optional<std::string> image;
    if (name.ends_with(size.word)) image = image_named(name.substr(0, name.size() - size.word.size()), call);
    if (!image && name.starts_with(size.word)) image = image_named(name.substr(size.word.size()), call);
    return image ? std::optional(Measure{*image, size.part}) : std::nullopt;
}

}  // namespace

std::optional<FileArgument> named_value(std::string_view word, const Parameter& parameter,
                                        const KernelCall& call) {
    const std::string name = folded_name(word);
    if (parameter.kind != Parameter::number) return std::nullopt;
    if (is_integer(parameter) && (name == "frame" || name == "frameindex" || name == "framenumber"))
        return PassValue(FrameIndex{});
    for (const SizeWord& size : size_words)
        if (size.is_filled && parameter.type.lanes == (size.part == SizePart::both ? 2 : 1))
            if (const std::optional<Measure> measure = measure_named(name, size, call)) return *measure;
    return std::nullopt;
}

std::optional<FileArgument> implied_value(const Parameter& parameter, const KernelCall& call) {
    const Signature& signature = call.signature;
    const std::string name = folded_name(parameter.name);
    if (std::ranges::any_of(call.pitches,
                            [&](const auto& pitch) { return pitch.second.parameter == parameter.name; }))
        return PaddedPitch{};
    if (const bool has_pointer =
            std::ranges::any_of(call.ports, [](const FilePort& port) { return port.element.has_value(); });
        has_pointer && is_integer(parameter) && is_any_of(name, "channels", "nchannels", "numchannels", "cn"))
        return ChannelCount{};
    if (name == "index" && ffmpeg_parameters(signature) >= 2 && &parameter == &signature.parameters[1])
        return PassValue(FrameIndex{});
    if (name == "size") return std::nullopt;  // as likely a window's
    for (const SizeWord& size : size_words) {
        const auto is_partner = [&](const Parameter& other) {
            return folded_name(other.name) == size.partner;
        };
        if (name == size.word && !size.partner.empty() &&
            std::ranges::none_of(signature.parameters, is_partner))
            return std::nullopt;
    }
    return named_value(parameter.name, parameter, call);
}

}  // namespace pixvet
