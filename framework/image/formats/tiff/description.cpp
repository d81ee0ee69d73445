#include "image/formats/tiff/description.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "image/formats/xmp.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

bool is_imagej(std::string_view text) {
    return text.starts_with("ImageJ=");
}

bool is_ome(std::string_view text) {
    return trim(text).starts_with('<') && trim(text).ends_with("OME>");
}

/// tifffile's, with a shape of whole numbers. Otherwise null.
Json shaped_json(std::string_view text) {
    if (!text.starts_with('{') || text.find("\"shape\"") == std::string_view::npos) return {};
    constexpr int deepest = 100;  // copying and printing recurse
    bool is_deep = false;
    Json json = Json::parse(
        text, [&](int depth, auto, auto&) { return !(is_deep = is_deep || depth > deepest); }, false);
    const bool is_shaped = !is_deep && json.contains("shape") && json["shape"].is_array() &&
                           std::ranges::all_of(json["shape"], &Json::is_number_unsigned);
    return is_shaped ? json : Json();
}

/// The axes before those of one picture.
std::vector<std::uint64_t> leading_axes(std::vector<std::uint64_t> shape, std::uint64_t samples_each) {
    for (std::uint64_t samples = 1; !shape.empty() && samples < samples_each; shape.pop_back())
        samples *= shape.back();
    return shape;
}

std::string updated_shape(Json json, const TiffShape& old, const FileSpec& spec) {
    std::vector<std::uint64_t> shape =
        leading_axes(json["shape"], std::uint64_t{1} * old.size.width * old.size.height * old.bands);
    if (spec.pages != old.pages) shape.clear();
    shape.push_back(spec.info.size.height);
    shape.push_back(spec.info.size.width);
    if (spec.info.bands > 1) shape.push_back(spec.info.bands);
    if (json.contains("axes") && json["axes"].is_string()) {
        std::string axes =
            json["axes"].get<std::string>().substr(0, shape.size() - (spec.info.bands > 1 ? 3 : 2));
        json["axes"] = axes + (spec.info.bands > 1 ? "YXS" : "YX");
    }
    json["shape"] = shape;
    json.erase("truncated");
    return json.dump(-1, ' ', true, Json::error_handler_t::replace);
}

}  // namespace

TiffShape TiffShape::from(const std::string& bytes) {
    const std::array<int, 7> values = Json::parse(bytes);
    return {
        {values[0], values[1]},     values[2], static_cast<SampleType>(values[3]), values[4], values[5] != 0,
        orientation_from(values[6])};
}

std::string TiffShape::bytes() const {
    return fmt::format("[{},{},{},{},{},{:d},{}]", size.width, size.height, bands, static_cast<int>(type),
                       pages, is_planar, static_cast<int>(orientation));
}

bool describes_array(std::string_view description) {
    return is_imagej(description) || is_ome(description) || !shaped_json(description).is_null();
}

std::int64_t pictures_in_one_directory(std::string_view description, bool is_alone,
                                       std::uint64_t samples_each) {
    if (is_alone && is_imagej(description))
        for (const std::string_view line : split(description, "\n"))
            if (line.starts_with("images="))
                return parse_number<std::int64_t>(line.substr(line.find('=') + 1)).value_or(1);
    if (description.find("\"truncated\": true") == std::string_view::npos) return 1;
    const Json json = shaped_json(description);
    if (json.is_null()) return 1;
    constexpr std::uint64_t too_many = max_pictures + 1;
    std::uint64_t count = 1;
    for (const std::uint64_t length : leading_axes(json["shape"], samples_each))
        count = std::min(count * std::min(length, too_many), too_many);
    return static_cast<std::int64_t>(count);
}

std::string updated_description(std::string description, const TiffShape& old, const FileSpec& spec) {
    const RasterInfo& info = spec.info;
    if (is_imagej(description) && spec.pages != old.pages) {
        constexpr std::array counts = {"images", "channels", "slices", "frames", "hyperstack"};
        std::string kept;
        for (const std::string_view line : split(description, "\n"))
            if (!line.empty() && std::ranges::count(counts, line.substr(0, line.find('='))) == 0)
                kept.append(line) += '\n';
        return kept;
    }
    if (is_ome(description)) {
        const bool is_one_series =
            description.find("DimensionOrder=") == description.rfind("DimensionOrder=");
        if (spec.pages != old.pages || info.bands != old.bands || info.type != old.type ||
            (info.size != old.size && !is_one_series))
            throw CodecError(
                "its OME description would be false of the new pages\n  help: write another file, without "
                "--keep-metadata");
        if (info.size != old.size) set_xml_attribute(description, "SizeX", std::to_string(info.size.width));
        if (info.size != old.size) set_xml_attribute(description, "SizeY", std::to_string(info.size.height));
        if (old.is_planar) set_xml_attribute(description, "Interleaved", "true");
        return description;
    }
    Json json = shaped_json(description);
    const bool is_same =
        info.size == old.size && info.bands == old.bands && spec.pages == old.pages && !old.is_planar;
    return json.is_null() || (is_same && !json.contains("truncated"))
               ? description
               : updated_shape(std::move(json), old, spec);
}

}  // namespace pixvet
