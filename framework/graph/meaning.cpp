#include "graph/meaning.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "graph/conversions.hpp"

namespace pixvet {
namespace {

using detail::MeaningState;

template <class Trait>
const Trait* trait_of(const FilterUse& use) {
    return dynamic_cast<const Trait*>(&use.filter());
}

/// Whether the input, or what filters of one input make of it, meets another image as a picture.
bool is_mixed(const Chain& chain, const std::string& input, bool names_a_space) {
    std::set labels{input};
    for (const FilterUse& use : chain) {
        for (std::size_t port = 0; port < use.inputs.size(); ++port) {
            if (!labels.contains(use.inputs[port])) continue;
            const bool takes_colours = use.members().inputs[port]->needs != ReadOnlyImage::gray;
            if (use.inputs.size() > 1 && takes_colours &&
                (names_a_space || trait_of<MixesPictures>(use) != nullptr))
                return true;
            if (port == 0) labels.insert(use.outputs.begin(), use.outputs.end());
        }
    }
    return false;
}

/// One that holds the values of both.
SampleType type_for_both(SampleType one, SampleType other) {
    if (one == other) return one;
    if (has_white(one) != has_white(other) && !is_float(has_white(one) ? one : other))
        throw InputError(
            fmt::format("it cannot combine {} with {}, since only one of them has a white\n  help: say which "
                        "values are black and "
                        "white in both, as with --range 0:65535",
                        to_string(one), to_string(other)));
    if (one == SampleType::f64 || other == SampleType::f64) return SampleType::f64;
    if (has_white(one) || has_white(other)) return SampleType::f32;
    const bool is_signed = is_signed_integer(one) || is_signed_integer(other);
    const auto bytes = [&](SampleType type) {
        return sample_bytes(type) * (is_signed && !is_signed_integer(type) ? 2 : 1);
    };
    return find_sample_type(is_signed ? 'i' : 'u', std::min(8, std::max(bytes(one), bytes(other)))).value();
}

/// For the output of a filter that mixes the two.
void merge(MeaningState& first, const ImageInfo& first_info, const MeaningState& other,
           const ImageInfo& other_info) {
    Metadata& metadata = first.metadata;
    if (metadata.type || other.metadata.type)
        metadata.type = type_for_both(metadata.type.value_or(type_of(first_info.depth)),
                                      other.metadata.type.value_or(type_of(other_info.depth)));
    if (other.metadata.alpha == Alpha::premultiplied) metadata.alpha = Alpha::premultiplied;
    if (!metadata.colour.empty() || first.set_aside) return;
    metadata.colour = other.metadata.colour;
    first.set_aside = other.set_aside;
}

}  // namespace

bool only_moves_pixels(const Chain& chain) {
    return inputs_of(chain).size() == 1 && std::ranges::all_of(chain, [](const FilterUse& use) {
               return trait_of<MovesPixels>(use) != nullptr;
           });
}

std::vector<const Image*> images_with(const SideInputs& sides, const Image* main) {
    std::vector<const Image*> images;
    for (const auto& side : sides) images.push_back(side ? &side->image : main);
    return images;
}

std::vector<ImageInfo> infos_with(const SideInputs& sides, const ImageInfo& main) {
    std::vector<ImageInfo> infos;
    for (const auto& side : sides) infos.push_back(side ? side->image.info() : main);
    return infos;
}

SideInputs in_colour_space(const Chain& chain, SideInputs inputs, const ColourSpace& main) {
    const std::vector<std::string> labels = inputs_of(chain);
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        if (!inputs[i]) continue;
        const Metadata& own = inputs[i]->metadata;
        const bool is_picture = own.band_names.empty() && has_white(own.type.value_or(SampleType::f32));
        if (!is_picture || !is_mixed(chain, labels[i], !own.colour.empty())) continue;
        if (is_same_space(own.colour, main, inputs[i]->image.info().layout)) continue;
        const auto converted = std::make_shared<LoadedImage>(*inputs[i]);
        try {
            ColourConverter(converted->image.info(), own.colour, main).convert(converted->image.bytes());
        } catch (const CodecError& error) {
            throw InputError(fmt::format("the input [{}]: {}", labels[i], error.what()));
        }
        converted->metadata.colour = main;
        inputs[i] = converted;
    }
    return inputs;
}

std::vector<Metadata> metadata_of_outputs(const Chain& chain, const std::vector<ImageInfo>& inputs,
                                          const std::vector<Metadata>& of_inputs) {
    std::map<std::string, MeaningState> meanings;  // by label
    for (const std::string& label : inputs_of(chain))
        meanings.emplace(label, MeaningState{of_inputs.at(meanings.size())});
    const std::map<std::string, ImageInfo> images = images_of(chain, inputs);
    for (const FilterUse& use : chain) {
        MeaningState meaning = use.inputs.empty() ? MeaningState{} : meanings.at(use.inputs[0]);
        std::vector<ImageInfo> infos;
        for (const std::string& label : use.inputs) {
            infos.push_back(images.at(label));
            if (infos.size() == 1 || infos[0].array || infos.back().array ||
                use.members().inputs[infos.size() - 1]->needs == ReadOnlyImage::gray)
                continue;
            use.call("its use of a file's values",
                     [&] { merge(meaning, infos[0], meanings.at(label), infos.back()); });
        }
        // The numbers of an array keep their type only as long as they are one.
        if (!infos.empty() && infos[0].array) meaning.metadata.type.reset();
        if (const auto* changes = trait_of<ChangesMeaning>(use)) {
            const Stage stage = use.stage(needed_inputs(use.filter(), infos));
            Meaning changed(meaning);
            use.call("its use of a file's values", [&] { changes->change(stage, changed); });
        }
        for (const std::string& label : use.outputs) {
            Metadata& metadata = (meanings[label] = meaning).metadata;
            if (images.at(label).depth != Depth::f32) metadata.type.reset();
            if (const std::optional<ArrayForm>& array = images.at(label).array)
                metadata = {.type = array->type, .alpha = Alpha::data, .may_have_alpha = true};
            if (std::ssize(metadata.band_names) != channel_count(images.at(label).layout))
                metadata.band_names.clear();
        }
    }
    std::vector<Metadata> outputs;
    for (const std::string& label : outputs_of(chain)) outputs.push_back(meanings.at(label).metadata);
    return outputs;
}

std::vector<Metadata> metadata_of_outputs(const Chain& chain, const SideInputs& sides, const ImageInfo& main,
                                          const Metadata& of_main) {
    std::vector<Metadata> of_inputs;
    for (const auto& side : sides) of_inputs.push_back(side ? side->metadata : of_main);
    std::vector<Metadata> outputs = metadata_of_outputs(chain, infos_with(sides, main), of_inputs);
    for (Metadata& metadata : outputs) {
        metadata.resolution = of_main.resolution;
        metadata.annotations = of_main.annotations;
    }
    return outputs;
}

bool keeps_type(const std::vector<Metadata>& outputs) {
    return std::ranges::any_of(outputs, [](const Metadata& output) { return output.type.has_value(); });
}

}  // namespace pixvet
