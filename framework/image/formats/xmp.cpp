// In XMP's RDF, a property is an attribute or an element, under any prefix that is bound to its namespace.

#include "image/formats/xmp.hpp"

#include <algorithm>
#include <array>
#include <set>

namespace pixvet {
namespace {

struct XmpProperty {
    std::string_view space;
    std::string_view name;
};

constexpr std::string_view xmp_tiff = "http://ns.adobe.com/tiff/1.0/";
constexpr std::string_view xmp_exif = "http://ns.adobe.com/exif/1.0/";
constexpr std::string_view xmp_camera = "http://ns.google.com/photos/1.0/camera/";
constexpr std::string_view xml_blanks = " \t\r\n";

constexpr std::array<XmpProperty, 4> xmp_pictures{{
    {"http://ns.google.com/photos/1.0/image/", "Data"},
    {"http://ns.google.com/photos/1.0/depthmap/", "Data"},
    {"http://ns.google.com/photos/1.0/depthmap/", "Confidence"},
    {xmp_camera, "RelitInputImageData"},
}};

/// Thumbnails, and what tells of gain maps and videos that followed the picture.
constexpr std::array<XmpProperty, 7> xmp_outdated{{
    {"http://ns.adobe.com/xap/1.0/", "Thumbnails"},
    {"http://ns.adobe.com/xap/1.0/", "PageInfo"},
    {"http://ns.adobe.com/hdr-gain-map/1.0/", "Version"},
    {"http://ns.google.com/photos/1.0/container/", "Directory"},
    {xmp_camera, "MotionPhoto"},
    {xmp_camera, "MicroVideo"},
    {xmp_camera, "MicroVideoOffset"},
}};

/// Offsets into the text.
struct XmlPlace {
    std::size_t begin;
    std::size_t value;
    std::size_t value_end;
    std::size_t end;
};

std::vector<XmlPlace> xml_places(std::string_view xml, const std::string& name) {
    constexpr std::size_t none = std::string_view::npos;
    std::vector<XmlPlace> places;
    for (std::size_t at = 1; (at = xml.find(name, at)) != none;) {
        const std::size_t begin = at - 1;
        at += name.size();
        const std::size_t next = xml.find_first_not_of(xml_blanks, at);
        if (next == none) break;
        if (xml[begin] == '<' && (next > at || xml[at] == '>' || xml[at] == '/')) {
            const std::size_t opened = xml.find('>', at);
            if (opened == none) break;
            const std::size_t closing = xml[opened - 1] == '/' ? opened : xml.find("</" + name, opened);
            at = std::min(xml.find('>', closing), xml.size() - 1) + 1;
            places.push_back({begin, opened + 1, std::clamp(closing, opened + 1, at), at});
        } else if (xml_blanks.find(xml[begin]) != none && xml[next] == '=') {
            const std::size_t quote = xml.find_first_of("\"'", next);
            const std::size_t closing = quote == none ? none : xml.find(xml[quote], quote + 1);
            if (closing == none) break;
            at = closing + 1;
            places.push_back({begin, quote + 1, closing, at});
        } else {
            continue;
        }
        ++at;  // so that the next begins after this one
    }
    return places;
}

/// Sets the value, or with none removes the whole.
void replace_in_xml(std::string& xml, const std::string& name, const std::optional<std::string>& value) {
    std::string changed;
    std::size_t done = 0;
    for (const XmlPlace& place : xml_places(xml, name)) {
        if (value && place.value == place.end) continue;  // an empty element
        changed.append(xml, done, (value ? place.value : place.begin) - done) += value.value_or("");
        done = value ? place.value_end : place.end;
    }
    if (done > 0) xml = changed.append(xml, done);
}

std::set<std::string> qualified_names(std::string_view xmp, const XmpProperty& property) {
    constexpr std::size_t most_prefixes = 16;  // each costs a pass over the packet
    constexpr std::size_t longest_declaration = 100;
    constexpr std::string_view keyword = "xmlns:";
    std::set<std::string> names;
    for (std::size_t at = 0; (at = xmp.find(property.space, at + 1)) != std::string_view::npos;) {
        const std::string_view rest = xmp.substr(at + property.space.size());
        std::string_view before = xmp.substr(0, at).substr(at - std::min(at, longest_declaration));
        const std::size_t declaration = before.rfind(keyword);
        if (declaration == std::string_view::npos || !rest.starts_with(before.back())) continue;
        before.remove_prefix(declaration + keyword.size());
        names.insert(std::string(before.substr(0, before.find_first_of("= \t\r\n"))) + ":" +
                     std::string(property.name));
        if (names.size() > most_prefixes) throw CodecError("its XMP data have too many prefixes");
    }
    return names;
}

/// Empty if it is absent.
std::string_view xmp_value(std::string_view xmp, const XmpProperty& property) {
    for (const std::string& name : qualified_names(xmp, property))
        for (const XmlPlace& place : xml_places(xmp, name))
            return xmp.substr(place.value, place.value_end - place.value);
    return {};
}

}  // namespace

std::string updated_xmp(std::string xmp, const FileSpec& spec, bool has_extension) {
    const auto set = [&](const XmpProperty& property, const std::optional<std::string>& value) {
        for (const std::string& name : qualified_names(xmp, property)) replace_in_xml(xmp, name, value);
    };
    for (const XmpProperty& property : xmp_pictures) set(property, std::nullopt);
    for (const XmpProperty& property : xmp_outdated) set(property, std::nullopt);
    if (!has_extension) set({"http://ns.adobe.com/xmp/note/", "HasExtendedXMP"}, std::nullopt);
    const std::string width = std::to_string(spec.info.size.width);
    const std::string height = std::to_string(spec.info.size.height);
    set({xmp_tiff, "Orientation"}, "1");
    set({xmp_tiff, "ImageWidth"}, width);
    set({xmp_tiff, "ImageLength"}, height);
    set({xmp_exif, "PixelXDimension"}, width);
    set({xmp_exif, "PixelYDimension"}, height);

    const ColourSpace& colour = spec.metadata.colour;
    constexpr XmpProperty code{xmp_exif, "ColorSpace"};
    constexpr XmpProperty profile{"http://ns.adobe.com/photoshop/1.0/", "ICCProfile"};
    if (const std::string_view old = xmp_value(xmp, code);
        old == "1" || (old == "2" && !is_same_space(colour, adobe_rgb())))
        set(code, is_same_space(colour, {}) ? "1" : "65535");
    if (xmp_value(xmp, profile).starts_with("Adobe RGB") && !is_same_space(colour, adobe_rgb()))
        set(profile, std::nullopt);
    return xmp;
}

bool xmp_holds_picture(std::string_view xmp) {
    return std::ranges::any_of(
        xmp_pictures, [&](const XmpProperty& property) { return !xmp_value(xmp, property).empty(); });
}

void set_xml_attribute(std::string& xml, const std::string& name, const std::string& value) {
    replace_in_xml(xml, name, value);
}

}  // namespace pixvet
