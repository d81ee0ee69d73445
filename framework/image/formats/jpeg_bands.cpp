#include "image/formats/jpeg_bands.hpp"

#include "image/formats/byte_cursor.hpp"
#include "image/formats/jpeg_annotations.hpp"
#include "image/sink.hpp"
#include "support/bands.hpp"

namespace pixvet {
namespace {

// The markers of ITU-T T.81, table B.1.
constexpr unsigned start_of_frame = 0xFFC0;
constexpr unsigned first_restart = 0xFFD0;
constexpr unsigned end_of_image = 0xFFD9;
constexpr unsigned start_of_scan = 0xFFDA;
constexpr unsigned define_restart_interval = 0xFFDD;

constexpr int block_side = 8;
constexpr int longest_side = 65500;

constexpr unsigned units_in_a_band(int width, int side) {
    return (width + side - 1) / side * (band_rows / side);
}
static_assert(band_rows % (2 * block_side) == 0 && units_in_a_band(longest_side, block_side) <= 0xFFFF);

std::string two_bytes(unsigned value) {
    return big_endian_bytes(value, 2);
}

/// Where the segment with that marker begins and ends.
std::pair<std::size_t, std::size_t> find_segment(std::string_view file, unsigned marker) {
    for (std::size_t begin = 2;;) {
        ByteCursor at(file, begin);
        const bool is_found = at.big_endian(2) == marker;
        const std::size_t end = begin + 2 + at.big_endian(2);
        if (is_found) return {begin, end};
        begin = end;
    }
}

std::string annotation_bytes(const FileSpec& spec) {
    std::string bytes;
    for (const JpegSegment& segment : jpeg_segments_of(spec))
        bytes += two_bytes(0xFF00 | segment.marker) + two_bytes(2 + segment.body.size()) + segment.body;
    return bytes;
}

}  // namespace

int chroma_step(const FileSpec& spec) {
    // At a high quality, halving the chroma would be by far the largest loss.
    return has_colour(spec.info.layout()) && spec.options.quality.value_or(usual_jpeg_quality) < 90 ? 2 : 1;
}

unsigned restart_interval(const FileSpec& spec) {
    return units_in_a_band(spec.info.size.width, block_side * chroma_step(spec));
}

void join_jpeg_bands(Sink& sink, const FileSpec& spec, const std::vector<std::string>& bands) {
    const auto [scan, data] = find_segment(bands[0], start_of_scan);
    std::string header = bands[0].substr(0, data);
    header.replace(find_segment(header, start_of_frame).first + 5, 2, two_bytes(spec.info.size.height));
    header.insert(scan,
                  two_bytes(define_restart_interval) + two_bytes(4) + two_bytes(restart_interval(spec)));
    FileSpec first = spec;  // whose annotations give a band's height
    first.info.size.height = band_rows;
    header.replace(find_segment(header, 0xFF00 | jpeg_app0).second, annotation_bytes(first).size(),
                   annotation_bytes(spec));
    sink.write(header);
    for (std::size_t i = 0; i < bands.size(); ++i) {
        const std::size_t start = find_segment(bands[i], start_of_scan).second;
        sink.write(&bands[i][start], bands[i].size() - start - 2);
        sink.write(two_bytes(i + 1 < bands.size() ? first_restart + i % 8 : end_of_image));
    }
}

}  // namespace pixvet
