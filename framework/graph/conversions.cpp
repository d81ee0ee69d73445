#include "graph/conversions.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "image/names.hpp"
#include "support/any_of.hpp"

namespace pixvet {

std::vector<ImageInfo> needed_inputs(const Filter& filter, std::vector<ImageInfo> infos) {
    const std::vector<const ReadOnlyImage*>& ports = members_of(filter).inputs;
    bool colour = false;
    bool alpha = false;
    Depth depth = Depth::u8;
    for (std::size_t i = 0; i < ports.size(); ++i) {
        if (is_any_of(ports[i]->needs, ReadOnlyImage::same_colours, ReadOnlyImage::same_format))
            colour = colour || has_colour(infos[i].layout);
        if (ports[i]->needs != ReadOnlyImage::same_format) continue;
        alpha = alpha || has_alpha(infos[i].layout);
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
            case ReadOnlyImage::same_format: info = {info.size, layout_with(colour, alpha), depth}; break;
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
            if (needed[port] == infos[port]) continue;
            const std::string format = to_string(PixelType{needed[port].layout, needed[port].depth});
            const std::string label = fmt::format("{}#{}", use.inputs[port], format);
            if (known.emplace(label, needed[port]).second) {
                FilterUse& conversion = result.emplace_back(parse_chain("format=" + format).at(0));
                conversion.inputs = {use.inputs[port]};
                conversion.outputs = {label};
                conversion.converts_for = use.text;
            }
            use.inputs[port] = label;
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
