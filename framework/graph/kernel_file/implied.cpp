#include "graph/kernel_file/implied.hpp"

#include <algorithm>

#include "check/size_names.hpp"

namespace pixvet {
namespace {

/// The image that the rest of a name, such as the "src" of src_width, stands for.
std::optional<std::string> image_named(const std::string& rest, const Signature& signature) {
    std::optional<std::string> output;
    for (const Parameter& parameter : signature.parameters) {
        if (parameter.kind != Parameter::image) continue;
        if (!rest.empty() && folded_name(parameter.name) == rest) return parameter.name;
        if (!output && parameter.access == Access::write_only) output = parameter.name;
    }
    for (const std::string_view word : {"src", "source", "in", "input"})
        if (rest == word) return "";
    for (const std::string_view word : {"", "n", "num", "image", "img", "dst", "dest", "out", "output"})
        if (rest == word) return output;
    return std::nullopt;
}

std::optional<Measure> measure_named(const std::string& name, const SizeWord& size,
                                     const Signature& signature) {
    std::optional<std::string> image;
    if (name.ends_with(size.word))
        image = image_named(name.substr(0, name.size() - size.word.size()), signature);
    if (!image && name.starts_with(size.word)) image = image_named(name.substr(size.word.size()), signature);
    return image ? std::optional(Measure{*image, size.part}) : std::nullopt;
}

}  // namespace

std::optional<FileArgument> named_value(std::string_view word, const Parameter& parameter,
                                        const Signature& signature) {
    const std::string name = folded_name(word);
    if (parameter.kind != Parameter::number) return std::nullopt;
    if (is_integer(parameter) && (name == "frame" || name == "frameindex" || name == "framenumber"))
        return PassValue(FrameIndex{});
    for (const SizeWord& size : size_words)
        if (size.is_filled && parameter.type.lanes == (size.part == SizePart::both ? 2 : 1))
            if (const std::optional<Measure> measure = measure_named(name, size, signature)) return *measure;
    return std::nullopt;
}

std::optional<FileArgument> implied_value(const Parameter& parameter, const Signature& signature) {
    const std::string name = folded_name(parameter.name);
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
    return named_value(parameter.name, parameter, signature);
}

}  // namespace pixvet
