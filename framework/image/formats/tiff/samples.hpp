#pragma once

#include <optional>
#include <span>
#include <vector>

#include "image/formats/cmyk.hpp"
#include "image/formats/tiff/file.hpp"
#include "image/formats/tiff/lab.hpp"

namespace pixvet {

/// How a page stores its samples.
struct TiffLayout {
    explicit TiffLayout(const TiffFile& file);

    int samples_a_plane() const { return is_planar ? 1 : samples; }
    /// Of one plane.
    std::size_t row_bytes(std::size_t width) const { return (width * samples_a_plane() * bits + 7) / 8; }

    Size size;
    int bits;
    int samples;
    int format;  ///< a SAMPLEFORMAT_
    int compression;
    int photometric;
    bool is_planar;
};

/// Makes an image's rows from those of a page's planes.
class TiffSamples {
public:
    /// Whether it knows that kind of colour.
    static bool handles(const TiffLayout& layout);

    /// Completes `header`. Throws CodecError for samples that are not supported.
    TiffSamples(const TiffFile& file, const TiffLayout& layout, StoredHeader& header);

    /// The planes that convert() takes a row of.
    std::vector<int> planes() const { return layout_.is_planar ? wanted_ : std::vector{0}; }
    /// Whether the one plane's rows are the image's.
    bool is_plain() const;

    void convert(const std::vector<std::vector<std::byte>>& planes, std::span<std::byte> row);

private:
    void choose_samples(const TiffFile& file, StoredHeader& header);
    void read_palette(const TiffFile& file);
    template <class T>
    void convert_as(const std::vector<std::vector<std::byte>>& planes, std::span<std::byte> row);

    TiffLayout layout_;
    ImageInfo info_;
    int colours_ = 1;          // how many samples give the colour
    std::vector<int> wanted_;  // those, and then alpha
    bool is_premultiplied_ = false;
    std::vector<std::uint16_t> palette_;  // red, green and blue for each index
    std::optional<CmykConverter> cmyk_converter_;
    std::optional<LabColours> lab_;
    std::vector<std::byte> gathered_;  // a row of the wanted samples, at the image's depth
};

}  // namespace pixvet
