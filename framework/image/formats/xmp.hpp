#pragma once

#include <string>
#include <string_view>

#include "image/rows.hpp"

namespace pixvet {

/// The packet, made true of the page's pixels and without the pictures that were in it. All else keeps its
/// bytes. It names a JPEG's extension only if that is written too.
std::string updated_xmp(std::string xmp, const FileSpec& spec, bool has_extension = false);

/// Whether it holds a picture that is more than a thumbnail, such as a depth map or the unblurred original.
bool xmp_holds_picture(std::string_view xmp);

inline constexpr const char* picture_in_xmp = "the picture in its XMP data";

/// Gives each attribute of that name, in any XML, the value.
void set_xml_attribute(std::string& xml, const std::string& name, const std::string& value);

}  // namespace pixvet
