#include "graph/conversions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "graph/buffer_adapter.hpp"
#include "graph/chooses_inputs.hpp"
#include "graph/filter_call.hpp"
#include "image/names.hpp"
#include "image/raster.hpp"
#include "support/any_of.hpp"

namespace pixvet {
namespace {

/// Premultiplied alpha can hold all that straight alpha shows, but not the reverse: it may have light where
/// there is no opacity.
Alpha common_kind(const std::set<Alpha>& kinds) {
    if (kinds.size() > 1 && kinds.contains(Alpha::data))
        throw FilterDeclined(
            "two images cannot be combined, since the last channel of one is alpha and that of the other is "
            "data; put format=alpha=data or format=alpha=straight after one of them");
    return kinds.size() > 1 ? Alpha::premultiplied : kinds.empty() ? Alpha::straight : *kinds.begin();
}

/// The filters that make `to` of `from`.
std::vector<std::string> conversions_between(const ImageInfo& from, const ImageInfo& to) {
    if (from.array) {
        if (to.array) return {};
        std::vector<std::string> texts = conversions_between(picture_of_array(from), to);
        texts.insert(texts.begin(), array_to_picture().text);
        return texts;
    }
    std::vector<std::string> texts;
    if (from.layout != to.layout || from.depth != to.depth)
        texts.push_back("format=" + to_string(PixelType{to.layout, to.depth}));
    if (has_alpha(from, Alpha::straight) && has_alpha(to, Alpha::premultiplied))
        texts.emplace_back("premultiply");
    else if (!has_alpha(from.layout) && has_alpha(to.layout) && to.alpha != Alpha::straight)
        texts.back() += ":alpha=" + to_string(to.alpha);
    return texts;
}

/// Only `format` may round an array's numbers.
void require_exact_picture(const FilterUse& use, const ImageInfo& array) {
    const SampleType type = array.array->type;
    if (sample_bytes(type) > 2 && type != SampleType::f32 && use.entry->name != "format")
        throw FilterDeclined(fmt::format(
            "{} takes a picture, and floats cannot hold every number of {}\n  help: put format=32f "
            "before it",
            use.text, to_string(array)));
}

}  // namespace

std::vector<ImageInfo> needed_inputs(const Filter& filter, std::vector<ImageInfo> infos) {
    const std::vector<const ReadOnlyImage*>& ports = members_of(filter).inputs;
    const auto* chooser = dynamic_cast<const ChoosesInputs*>(&filter);
    for (std::size_t i = 0; i < ports.size(); ++i) {
        if (chooser != nullptr)
            infos[i] = chooser->needed(i, infos[i]);
        else if (infos[i].array)
            infos[i] = picture_of_array(infos[i]);
    }
    bool colour = false;
    std::set<Alpha> kinds;
    Depth depth = Depth::u8;
    for (std::size_t i = 0; i < ports.size(); ++i) {
        if (is_any_of(ports[i]->needs, ReadOnlyImage::same_colours, ReadOnlyImage::same_format))
            colour = colour || has_colour(infos[i].layout);
        if (ports[i]->needs != ReadOnlyImage::same_format) continue;
        if (has_alpha(infos[i].layout)) kinds.insert(infos[i].alpha);
        depth = deeper(depth, infos[i].depth);
    }
    for (std::size_t i = 0; i < ports.size(); ++i) {
        ImageInfo& info = infos[i];
        switch (ports[i]->needs) {
            case ReadOnlyImage::anything: break;
            case ReadOnlyImage::gray: info.layout = layout_with(false, has_alpha(info.layout)); break;
            case ReadOnlyImage::colour: info.layout = layout_with(true, has_alpha(info.layout)); break;
            case ReadOnlyImage::same_colours:
                info.layout = layout_with(colour, has_alpha(info.layout));
                break;
            case ReadOnlyImage::same_format:
                info = {info.size, layout_with(colour, !kinds.empty()), depth, common_kind(kinds)};
                break;
        }
    }
    return infos;
}

Chain with_conversions(const Chain& chain, const std::vector<ImageInfo>& inputs) {
    std::map<std::string, ImageInfo> known;  // by label
    for (const std::string& label : inputs_of(chain)) known.emplace(label, inputs.at(known.size()));
    Chain result;
    for (FilterUse use : chain) {
        std::vector<ImageInfo> infos;
        infos.reserve(use.inputs.size());
        for (const std::string& label : use.inputs) infos.push_back(known.at(label));
        const std::vector<ImageInfo> needed = needed_inputs(use.filter(), infos);
        for (std::size_t port = 0; port < infos.size(); ++port) {
            if (infos[port].array && !needed[port].array) require_exact_picture(use, infos[port]);
            for (const std::string& text : conversions_between(infos[port], needed[port])) {
                const std::string label =
                    fmt::format("{}#{}", use.inputs[port], text.substr(text.find('=') + 1));
                if (known.emplace(label, needed[port]).second) {
                    FilterUse& conversion = result.emplace_back(
                        text == array_to_picture().text ? array_to_picture() : parse_chain(text).at(0));
                    conversion.inputs = {use.inputs[port]};
                    conversion.outputs = {label};
                    conversion.converts_for = use.text;
                }
                use.inputs[port] = label;
            }
        }
        const Stage stage = use.stage(needed);
        for (std::size_t port = 0; port < use.outputs.size(); ++port)
            known[use.outputs[port]] = stage.info(*use.members().outputs[port]);
        result.push_back(std::move(use));
    }
    return result;
}

std::map<std::string, ImageInfo> images_of(const Chain& chain, const std::vector<ImageInfo>& inputs) {
    std::map<std::string, ImageInfo> images;
    for (const std::string& label : inputs_of(chain)) images.emplace(label, inputs.at(images.size()));
    for (const FilterUse& use : with_conversions(chain, inputs)) {
        std::vector<ImageInfo> infos;
        infos.reserve(use.inputs.size());
        for (const std::string& label : use.inputs) infos.push_back(images.at(label));
        const Stage stage = use.stage(infos);
        for (std::size_t port = 0; port < use.outputs.size(); ++port)
            images[use.outputs[port]] = stage.info(*use.members().outputs[port]);
    }
    return images;
}

}  // namespace pixvet
