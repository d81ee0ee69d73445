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
    explicit TiffLayout(const TiffFile& file, int slice_index = 0);

    int planes() const { return is_planar ? samples : 1; }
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
    int slice;
};

/// Makes a picture's rows from those of a page's planes.
class TiffSamples {
public:
    /// Whether it knows that kind of colour.
    static bool handles(const TiffLayout& layout);

    /// Completes `header`. If it `converts`, a palette, inks and Lab become RGB, and white the largest value.
    /// Throws CodecError for samples that are not supported.
    TiffSamples(const TiffFile& file, const TiffLayout& layout, StoredHeader& header, bool converts);

    /// Whether the one plane's rows are the picture's.
    bool is_plain() const;

    /// As RowReader's.
    std::vector<std::string> unwritable() const;

    void convert(const std::vector<std::vector<std::byte>>& planes, std::span<std::byte> row);

private:
    bool has_whole_samples() const { return layout_.bits == 8 * sample_bytes(stored_.type); }
    void describe_bands(const TiffFile& file, int colours, Metadata& metadata);
    void prepare_conversion(const TiffFile& file, StoredHeader& header);
    void read_palette(const TiffFile& file);
    void gather(const std::vector<std::vector<std::byte>>& planes, std::span<std::byte> row) const;
    template <class T>
    void convert_colours(std::span<std::byte> row);

    TiffLayout layout_;
    RasterInfo stored_;
    bool converts_ = false;
    bool hides_alpha_ = false;            // the header cannot say what some extra sample is
    std::vector<std::uint16_t> palette_;  // red, green and blue for each index
    std::optional<CmykConverter> cmyk_converter_;
    std::optional<LabColours> lab_;
    std::vector<std::byte> gathered_;  // a row of stored_
    std::vector<std::byte> working_;   // the same at the image's depth
};

}  // namespace pixvet
