#include "graph/kernel_file/implied.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace pixvet {
namespace {

/// So that src_width, srcWidth and SRC_WIDTH are one name.
std::string folded(std::string_view name) {
    std::string letters = lower_case(name);
    std::erase(letters, '_');
    return letters;
}

struct Spelling {
    std::string_view word;
    Measure::Part part;
    /// If given, a parameter needs one of this name beside it: a lone `h` or `w` is often a strength or a
    /// weight.
    std::string_view partner;
};

constexpr std::array<Spelling, 11> spellings{{{"width", Measure::width},
                                              {"height", Measure::height},
                                              {"w", Measure::width, "h"},
                                              {"h", Measure::height, "w"},
                                              {"cols", Measure::width},
                                              {"columns", Measure::width},
                                              {"rows", Measure::height},
                                              {"size", Measure::both},
                                              {"dim", Measure::both},
                                              {"dims", Measure::both},
                                              {"resolution", Measure::both}}};

/// The image that the rest of a name, such as the "src" of src_width, stands for.
std::optional<std::string> image_named(const std::string& rest, const Signature& signature) {
    std::optional<std::string> output;
    for (const Parameter& parameter : signature.parameters) {
        if (parameter.kind != Parameter::image) continue;
        if (!rest.empty() && folded(parameter.name) == rest) return parameter.name;
        if (!output && parameter.access == Access::write_only) output = parameter.name;
    }
    for (const std::string_view word : {"src", "source", "in", "input"})
        if (rest == word) return "";
    for (const std::string_view word : {"", "n", "num", "image", "img", "dst", "dest", "out", "output"})
        if (rest == word) return output;
    return std::nullopt;
}

std::optional<Measure> measure_named(const std::string& name, const Spelling& spelling,
                                     const Signature& signature) {
    std::optional<std::string> image;
    if (name.ends_with(spelling.word))
        image = image_named(name.substr(0, name.size() - spelling.word.size()), signature);
    if (!image && name.starts_with(spelling.word))
        image = image_named(name.substr(spelling.word.size()), signature);
    return image ? std::optional(Measure{*image, spelling.part}) : std::nullopt;
}

}  // namespace

std::optional<FileArgument> named_value(std::string_view word, const Parameter& parameter,
                                        const Signature& signature) {
    const std::string name = folded(word);
    if (parameter.kind != Parameter::number) return std::nullopt;
    if (is_integer(parameter) && (name == "frame" || name == "frameindex" || name == "framenumber"))
        return PassValue(FrameIndex{});
    for (const Spelling& spelling : spellings)
        if (parameter.type.lanes == (spelling.part == Measure::both ? 2 : 1))
            if (const std::optional<Measure> measure = measure_named(name, spelling, signature))
                return *measure;
    return std::nullopt;
}

std::optional<FileArgument> implied_value(const Parameter& parameter, const Signature& signature) {
    const std::string name = folded(parameter.name);
    if (name == "index" && ffmpeg_parameters(signature) >= 2 && &parameter == &signature.parameters[1])
        return PassValue(FrameIndex{});
    if (name == "size") return std::nullopt;  // as likely a window's
    for (const Spelling& spelling : spellings) {
        const auto is_partner = [&](const Parameter& other) {
            return folded(other.name) == spelling.partner;
        };
        if (name == spelling.word && !spelling.partner.empty() &&
            std::ranges::none_of(signature.parameters, is_partner))
            return std::nullopt;
    }
    return named_value(parameter.name, parameter, signature);
}

}  // namespace pixvet
