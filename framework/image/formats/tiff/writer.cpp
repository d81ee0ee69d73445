#include <algorithm>
#include <array>

#include "image/formats/all.hpp"
#include "image/formats/jpeg_bands.hpp"
#include "image/formats/tiff/annotations.hpp"
#include "image/formats/tiff/exif_directories.hpp"

namespace pixvet {
namespace {

/// A level alone asks for deflate.
Compression tiff_compression(const WriteOptions& options) {
    if (options.compression != Compression::usual) return options.compression;
    return options.level ? Compression::deflate : Compression::none;
}

/// Whether the file might pass the 4 GiB that plain TIFF's offsets reach. LZW can add a half.
bool needs_big_tiff(const FileSpec& spec) {
    const std::uint64_t bytes =
        (spec.info.bytes() + 1024 + spec.metadata.colour.icc_profile.size()) * spec.pages;
    const std::uint64_t most = tiff_compression(spec.options) == Compression::none && !has_imagej_stack(spec)
                                   ? bytes
                                   : bytes + bytes / 2;
    constexpr std::uint64_t for_fields = std::uint64_t{32} << 20;
    return most + for_fields > std::uint64_t{1} << 32 || has_long_integers(spec.metadata.annotations);
}

class TiffWriter : public RowWriter {
public:
    TiffWriter(Sink& sink, const FileSpec& spec)
        : file_(sink, needs_big_tiff(spec), needs_big_endian(spec.metadata.annotations)),
          is_for_imagej_(has_imagej_stack(spec)) {
        place_maker_note(sink, updated_exif(spec));
        begin_page(spec);
    }

    void write(std::span<const std::byte> row) override {
        strip_.insert(strip_.end(), row.begin(), row.end());
        if (strip_.size() == strip_bytes_) write_strip();
    }

    void next_page(const FileSpec& spec) override {
        finish();
        begin_page(spec);
    }

    void finish() override {
        if (!strip_.empty()) write_strip();
        file_.run([&] { return TIFFWriteDirectory(file_.get()) == 1; });
    }

private:
    void begin_page(const FileSpec& spec) {
        const RasterInfo& info = spec.info;
        next_ = 0;
        write_tiff_annotations(file_, spec);
        file_.set(TIFFTAG_IMAGEWIDTH, info.size.width);
        file_.set(TIFFTAG_IMAGELENGTH, info.size.height);
        file_.set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
        set_samples(info, spec.metadata.band_names);
        set_compression(spec);
        set_metadata(spec.metadata);

        // A strip stays in the cache. JPEG needs its rows in sixteens.
        constexpr std::size_t usual_bytes = std::size_t{256} << 10;
        const std::size_t step = spec.options.compression == Compression::jpeg ? 16 : 1;
        const std::size_t rows =
            std::clamp<std::size_t>(usual_bytes / info.row_bytes() / step, 1, 1024) * step;
        file_.set(TIFFTAG_ROWSPERSTRIP, static_cast<std::uint32_t>(rows));
        strip_bytes_ = rows * info.row_bytes();
    }

    void set_samples(const RasterInfo& info, const std::vector<std::string>& names) {
        file_.set(TIFFTAG_BITSPERSAMPLE, 8 * sample_bytes(info.type));
        file_.set(TIFFTAG_SAMPLESPERPIXEL, info.bands);
        file_.set(TIFFTAG_SAMPLEFORMAT, is_float(info.type)            ? SAMPLEFORMAT_IEEEFP
                                        : is_signed_integer(info.type) ? SAMPLEFORMAT_INT
                                                                       : SAMPLEFORMAT_UINT);
        const bool is_rgb =
            info.bands >= 3 &&
            (names.empty() ? info.bands <= 4 : names[0] == "R" && names[1] == "G" && names[2] == "B");
        file_.set(TIFFTAG_PHOTOMETRIC, is_rgb ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
        std::vector<std::uint16_t> extras;
        for (int band = is_rgb ? 3 : 1; band < info.bands; ++band) {
            const bool is_alpha = names.empty()
                                      ? info.alpha != Alpha::data && band + 1 == info.bands && info.bands <= 4
                                      : names[band] == "A";
            extras.push_back(!is_alpha                            ? EXTRASAMPLE_UNSPECIFIED
                             : info.alpha == Alpha::premultiplied ? EXTRASAMPLE_ASSOCALPHA
                                                                  : EXTRASAMPLE_UNASSALPHA);
        }
        if (!extras.empty()) file_.set(TIFFTAG_EXTRASAMPLES, static_cast<int>(extras.size()), extras.data());
    }

    void set_compression(const FileSpec& spec) {
        const WriteOptions& options = spec.options;
        const auto predict = [&](int method) {
            file_.set(TIFFTAG_COMPRESSION, method);
            // libtiff 4.5 writes the predictor of floats wrongly in the other byte order.
            if (is_float(spec.info.type) && TIFFIsByteSwapped(file_.get()) != 0) return;
            file_.set(TIFFTAG_PREDICTOR,
                      is_float(spec.info.type) ? PREDICTOR_FLOATINGPOINT : PREDICTOR_HORIZONTAL);
        };
        switch (tiff_compression(options)) {
            case Compression::usual:
            case Compression::none:
                // ImageJ takes its own uncompressed pages to have no directories between them.
                return file_.set(TIFFTAG_COMPRESSION,
                                 is_for_imagej_ ? COMPRESSION_PACKBITS : COMPRESSION_NONE);
            case Compression::packbits: return file_.set(TIFFTAG_COMPRESSION, COMPRESSION_PACKBITS);
            case Compression::lzw: return predict(COMPRESSION_LZW);
            case Compression::deflate:
                predict(COMPRESSION_ADOBE_DEFLATE);
                return file_.set(TIFFTAG_ZIPQUALITY, options.level.value_or(6));
            case Compression::zstd:
                predict(COMPRESSION_ZSTD);
                return file_.set(TIFFTAG_ZSTD_LEVEL, 2 * options.level.value_or(2) - 1);
            case Compression::jpeg:
                file_.set(TIFFTAG_COMPRESSION, COMPRESSION_JPEG);
                file_.set(TIFFTAG_JPEGQUALITY, options.quality.value_or(usual_jpeg_quality));
                if (!has_colour(spec.info.layout())) return;
                file_.set(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_YCBCR);
                file_.set(TIFFTAG_YCBCRSUBSAMPLING, chroma_step(spec), chroma_step(spec));
                return file_.set(TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
        }
    }

    void set_metadata(const Metadata& metadata) {
        if (const std::string& profile = metadata.colour.icc_profile; !profile.empty())
            file_.set(TIFFTAG_ICCPROFILE, static_cast<std::uint32_t>(profile.size()), profile.data());
        if (!metadata.resolution) return;
        file_.set(TIFFTAG_RESOLUTIONUNIT, RESUNIT_INCH);
        file_.set(TIFFTAG_XRESOLUTION, metadata.resolution->x);
        file_.set(TIFFTAG_YRESOLUTION, metadata.resolution->y);
    }

    void write_strip() {
        file_.run(
            [&] { return TIFFWriteEncodedStrip(file_.get(), next_++, strip_.data(), strip_.size()) >= 0; });
        strip_.clear();
    }

    TiffFile file_;
    bool is_for_imagej_;
    std::size_t strip_bytes_ = 0;
    std::vector<std::byte> strip_;
    std::uint32_t next_ = 0;
};

StoredForm tiff_storage(const ImageInfo& info, const WriteOptions& options) {
    const Compression method = tiff_compression(options);
    const bool is_jpeg = method == Compression::jpeg;
    return {.info = is_jpeg ? jpeg_codec().storage(info, options).info : info,
            .keeps_profile = true,
            .keeps_resolution = true,
            .keeps_exif = true,
            .uses_quality = is_jpeg,
            .uses_compression = true,
            .uses_level = method == Compression::deflate || method == Compression::zstd};
}

bool is_tiff(std::string_view start) {
    using namespace std::string_view_literals;
    return std::ranges::count(std::array{"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}, start.substr(0, 4)) > 0;
}

}  // namespace

Codec tiff_codec() {
    return {
        .name = "TIFF",
        .extensions = {".tif", ".tiff"},
        .holds_pages = true,
        .recognises = is_tiff,
        .reader = tiff_reader,
        .storage = tiff_storage,
        .holds = [](const RasterInfo&,
                    const WriteOptions& options) { return options.compression != Compression::jpeg; },
        .writer = make_writer<TiffWriter>,
    };
}

}  // namespace pixvet
