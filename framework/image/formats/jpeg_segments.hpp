#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "image/rows.hpp"

// libjpeg tells neither where a segment lies nor where a picture ends.

namespace pixvet {

// The second bytes of markers.
inline constexpr int jpeg_app0 = 0xE0;
inline constexpr int jpeg_comment = 0xFE;

inline constexpr std::string_view mpf_signature("MPF\0", 4);

struct JpegSegment {
    int marker = 0;
    std::string body;
    std::uint64_t offset = 0;  ///< of the body
};

struct JpegOutline {
    std::vector<JpegSegment> segments;  ///< only comments and applications'
    std::string frame;                  ///< its precision, height, width and number of channels
    bool has_scan = false;
    std::uint64_t end = 0;  ///< of what was walked
};

/// Walks the picture that begins at `start` up to its first scan, or if `is_whole` to its end.
JpegOutline outline_jpeg(ByteSource& source, std::uint64_t start, bool is_whole);

/// Where the next thing that begins as a JPEG file does, or npos.
std::size_t find_jpeg(std::string_view bytes, std::size_t from = 0);

struct JpegPicture {
    std::uint64_t start = 0;
    Role role = Role::page;
};

/// The first, and those that its index lists (CIPA DC-007, the Multi-Picture Format).
std::vector<JpegPicture> indexed_jpeg_pictures(ByteSource& source);

/// Those that follow each other with no index, as the frames of a Motion JPEG stream do.
std::vector<JpegPicture> joined_jpeg_pictures(ByteSource& source);

/// Whether anything but padding lies outside the pictures.
bool has_jpeg_trailer(ByteSource& source, std::vector<JpegPicture> pictures);

}  // namespace pixvet
