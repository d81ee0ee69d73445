#include "exr.hpp"

#include <ImfOpaqueAttribute.h>
#include <ImfStdIO.h>
#include <ImfVersion.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "image/formats/modules.hpp"
#include "support/any_of.hpp"
#include "support/text.hpp"

const pixvet::CodecModule pixvet_codec_module{pixvet::exr_reader, pixvet::exr_writer};

namespace pixvet {
namespace {

constexpr int alpha_rank = 4;

/// With its dot, or empty.
std::string_view layer_of(std::string_view channel) {
    return channel.substr(0, channel.rfind('.') + 1);
}

int rank_of(std::string_view channel) {
    const std::string name = lower_case(channel.substr(layer_of(channel).size()));
    int rank = 0;
    for (const std::string_view word : {"red", "green", "blue", "y", "alpha"}) {
        if (name == word || name == word.substr(0, 1)) break;
        ++rank;
    }
    return rank;
}

std::string typed_value(const Imf::Attribute& attribute) {
    Imf::StdOSStream bytes;
    attribute.writeValueTo(bytes, Imf::EXR_VERSION);
    return std::string(attribute.typeName()) + '\0' + bytes.str();
}

}  // namespace

std::vector<std::string> in_band_order(std::vector<std::string> channels) {
    const std::set<std::string> names(channels.begin(), channels.end());
    std::ranges::sort(channels, {}, [&](const std::string& channel) {
        const std::string_view layer = layer_of(channel);
        const std::string_view name = std::string_view(channel).substr(layer.size());
        // Beside X, Y is a coordinate and not luminance.
        const bool is_coordinate = (name == "Y" && names.contains(std::string(layer) + 'X')) ||
                                   (name == "y" && names.contains(std::string(layer) + 'x'));
        return std::tuple(layer, is_coordinate ? alpha_rank + 1 : rank_of(channel), name);
    });
    return channels;
}

std::vector<std::string> usual_channels(int bands) {
    switch (bands) {
        case 1: return {"Y"};
        case 2: return {"Y", "A"};
        case 3: return {"R", "G", "B"};
        case 4: return {"R", "G", "B", "A"};
        default: return {};
    }
}

Alpha alpha_of(const std::vector<std::string>& bands) {
    const bool has_opacity =
        bands.size() > 4 ? std::ranges::count(bands, "A") > 0 : rank_of(bands.back()) == alpha_rank;
    return has_opacity ? Alpha::premultiplied : Alpha::data;
}

std::vector<Annotations::Block> attribute_blocks(const Imf::Header& header) {
    const Imf::Header defaults;
    std::vector<Annotations::Block> blocks;
    for (auto at = header.begin(); at != header.end(); ++at) {
        const std::string name = at.name();
        if (is_any_of(name, "channels", "chromaticities", "chunkCount", "compression", "dataWindow",
                      "displayWindow", "lineOrder", "preview", "tiles", "type", "version", "xDensity"))
            continue;
        const std::string value = typed_value(at.attribute());
        if (defaults.find(name) == defaults.end() || typed_value(defaults[name]) != value)
            blocks.push_back({name, value});
    }
    return blocks;
}

void insert_blocks(const std::vector<Annotations::Block>& blocks, Imf::Header& header) {
    for (const auto& [name, bytes] : blocks) {
        const char* const type = bytes.c_str();
        const std::unique_ptr<Imf::Attribute> attribute(Imf::Attribute::knownType(type)
                                                            ? Imf::Attribute::newAttribute(type)
                                                            : new Imf::OpaqueAttribute(type));
        const std::string value = bytes.substr(bytes.find('\0') + 1);
        Imf::StdISStream stream;
        stream.str(value);
        attribute->readValueFrom(stream, static_cast<int>(value.size()), Imf::EXR_VERSION);
        header.insert(name, *attribute);
    }
}

}  // namespace pixvet
