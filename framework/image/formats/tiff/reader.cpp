#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "image/formats/damaged.hpp"
#include "image/formats/tiff/annotations.hpp"
#include "image/formats/tiff/exif_directories.hpp"
#include "image/formats/tiff/pictures.hpp"
#include "image/formats/tiff/plane.hpp"
#include "image/source.hpp"

namespace pixvet {
namespace {

/// What the reader of one picture hands to that of the next.
struct OpenTiff {
    explicit OpenTiff(ByteSource& bytes) : source(bytes), file(bytes), pictures(find_tiff_pictures(bytes)) {}

    TiffFile& exif_reader() {
        if (!second_handle) second_handle.emplace(source);
        return *second_handle;
    }

    ByteSource& source;
    TiffFile file;
    TiffPictures pictures;
    int pages = std::ranges::count(pictures.list, Role::page, &TiffPicture::role);
    std::size_t index = 0;
    std::optional<TiffFile> second_handle;
};

std::unique_ptr<RowReader> next_tiff_picture(const std::shared_ptr<OpenTiff>& opened);

Compression lossless_like(int compression) {
    switch (compression) {
        case COMPRESSION_NONE: return Compression::usual;
        case COMPRESSION_LZW: return Compression::lzw;
        case COMPRESSION_PACKBITS: return Compression::packbits;
        case COMPRESSION_ZSTD: return Compression::zstd;
        default: return Compression::deflate;
    }
}

/// What the two ways of reading a picture share.
class TiffPage : public RowReader {
public:
    explicit TiffPage(std::shared_ptr<OpenTiff> opened)
        : source(opened->source),
          tiff(&opened->file),
          layout(*tiff, opened->pictures.list[opened->index].slice),
          blocks(*tiff, layout),
          opened_(std::move(opened)) {
        header.orientation = orientation_from(tiff->field<std::uint16_t>(TIFFTAG_ORIENTATION));
        header.compression = lossless_like(layout.compression);
        read_metadata();
        if (opened_->index > 0) return;
        roles.clear();
        for (const TiffPicture& picture : opened_->pictures.list) roles.push_back(picture.role);
    }

    void start() override {
        if (opened_->pictures.is_cut || tiff->is_cut()) throw CodecError(ends_early);
        for (std::uint32_t i = 0, count = count_of_blocks(tiff->get()); i < count && layout.slice == 0; ++i) {
            if (!holds_block(source, tiff->get(), i)) throw CodecError(ends_early);
            if (TIFFGetStrileOffset(tiff->get(), i) == 0 && layout.compression != COMPRESSION_OJPEG)
                throw CodecError(fmt::format("its {} {} is missing", blocks.are_tiles ? "tile" : "strip", i));
        }
    }

    std::unique_ptr<RowReader> next() override { return next_tiff_picture(opened_); }

    Annotations annotations() override {
        std::vector<std::string> lost;
        return read_annotations(lost);
    }

    std::vector<std::string> unwritable() override {
        std::vector<std::string> lost;
        read_annotations(lost);
        return lost;
    }

    ByteSource& source;
    TiffFile* tiff;
    TiffLayout layout;
    TiffBlocks blocks;

private:
    /// Those of a directory that several slices share are the first one's.
    Annotations read_annotations(std::vector<std::string>& lost) {
        if (layout.slice > 0) return {};
        const TiffShape shape{layout.size,    layout.samples,   header.info.type,
                              opened_->pages, layout.is_planar, header.orientation};
        return tiff_annotations(*tiff, opened_->exif_reader(), shape, header.metadata.resolution.has_value(),
                                lost);
    }

    bool has_adobe_mark() {
        if (tiff->field<std::uint64_t>(TIFFTAG_EXIFIFD) == 0) return false;
        std::vector<std::string> lost;
        return Exif(exif_of_tiff(*tiff, opened_->exif_reader(), {}, lost)).says_adobe_rgb();
    }

    void read_metadata() {
        std::uint32_t length = 0;
        const char* profile = nullptr;
        if (TIFFGetField(tiff->get(), TIFFTAG_ICCPROFILE, &length, &profile) == 1)
            header.metadata.colour.icc_profile.assign(profile, length);
        else if ((layout.photometric == PHOTOMETRIC_RGB || layout.photometric == PHOTOMETRIC_YCBCR) &&
                 has_adobe_mark())
            header.metadata.colour = adobe_rgb();
        const auto unit = tiff->field<std::uint16_t>(TIFFTAG_RESOLUTIONUNIT);
        if (unit != RESUNIT_NONE)
            header.metadata.resolution = resolution_from(tiff->field<float>(TIFFTAG_XRESOLUTION),
                                                         tiff->field<float>(TIFFTAG_YRESOLUTION),
                                                         unit == RESUNIT_CENTIMETER ? 1 / 2.54 : 1);
    }

    std::shared_ptr<OpenTiff> opened_;
};

class TiffReader : public TiffPage {
public:
    explicit TiffReader(std::shared_ptr<OpenTiff> opened)
        : TiffPage(std::move(opened)), unconverted_(header) {
        describe(true);
    }

    void leave_unconverted() override {
        header = unconverted_;
        describe(false);
    }

    std::vector<std::string> unwritable() override {
        std::vector<std::string> lost = samples_->unwritable();
        std::ranges::move(TiffPage::unwritable(), std::back_inserter(lost));
        return lost;
    }

    void start() override {
        TiffPage::start();
        for (int plane = 0; plane < layout.planes(); ++plane) {
            planes_.push_back(open_tiff_plane(source, *tiff, layout, plane));
            if (!samples_->is_plain()) rows_.emplace_back(layout.row_bytes(layout.size.width));
        }
    }

    void read(std::span<std::byte> row) override {
        if (rows_.empty()) return planes_[0]->read(row);
        for (std::size_t i = 0; i < planes_.size(); ++i) planes_[i]->read(rows_[i]);
        samples_->convert(rows_, row);
    }

    void read_rows(std::span<std::byte> rows) override {
        if (rows_.empty()) return planes_[0]->read(rows);
        RowReader::read_rows(rows);
    }

private:
    void describe(bool converts) {
        samples_.emplace(*tiff, layout, header, converts);
        constexpr std::size_t most_band_bytes = std::size_t{512} << 20;
        const std::size_t band_rows = blocks.are_tiles ? blocks.rows : 1;
        const std::size_t band_bytes = band_rows * blocks.across * blocks.row_bytes * layout.planes();
        if (band_bytes <= most_band_bytes) return;
        if (band_bytes / 8 > header.info.bytes())
            throw CodecError("a row of its tiles takes far more memory than the image");
        header.why_not_streamed = "a row of its tiles takes over 512 MiB";
    }

    StoredHeader unconverted_;
    std::optional<TiffSamples> samples_;
    std::vector<std::unique_ptr<TiffPlane>> planes_;
    std::vector<std::vector<std::byte>> rows_;  // one of each plane, unless the samples are plain
};

/// For YCbCr, LogLuv and the old kind of JPEG, which libtiff turns into 8-bit RGB.
class ConvertedTiffReader : public TiffPage {
public:
    explicit ConvertedTiffReader(std::shared_ptr<OpenTiff> opened) : TiffPage(std::move(opened)) {
        if (layout.slice > 0) throw CodecError("slices with its kind of colour are not supported");
        if (layout.samples > 3) throw CodecError("extra bands beside its kind of colour are not supported");
        if (TIFFRGBAImageOK(tiff->get(), cause_.data()) == 0) throw CodecError(cause_.data());
        header.info = {layout.size, Layout::rgb, Depth::u8};
        header.why_not_streamed = "its colours are converted whole";
        if (layout.photometric != PHOTOMETRIC_YCBCR && layout.compression != COMPRESSION_OJPEG) {
            header.metadata.colour.icc_profile.clear();
            header.notes.emplace_back("its colours are converted to 8-bit RGB");
            header.converted_from = "LogLuv";
        }
    }

    void leave_unconverted() override { throw CodecError("its colours can be read only as 8-bit RGB"); }

    std::vector<std::string> unwritable() override {
        std::vector<std::string> lost = TiffPage::unwritable();
        if (!header.converted_from.empty()) lost.push_back("its " + header.converted_from);
        return lost;
    }

    void start() override {
        TiffPage::start();
        const auto [width, height] = layout.size;
        pixels_ = std::make_unique_for_overwrite<std::uint32_t[]>(std::size_t{1} * width * height);
        TIFFRGBAImage image{};
        if (TIFFRGBAImageBegin(&image, tiff->get(), 1, cause_.data()) == 0) throw CodecError(cause_.data());
        const std::unique_ptr<TIFFRGBAImage, decltype(&TIFFRGBAImageEnd)> owner(&image, TIFFRGBAImageEnd);
        image.req_orientation = image.orientation;  // as it is stored
        tiff->run([&] { return TIFFRGBAImageGet(&image, pixels_.get(), image.width, image.height) == 1; });
    }

    void read(std::span<std::byte> row) override {
        for (std::size_t i = 0; i < row.size(); i += 3, ++next_)
            for (std::size_t c = 0; c < 3; ++c)
                row[i + c] = static_cast<std::byte>(pixels_[next_] >> (8 * c));
    }

private:
    std::array<char, 1024> cause_{};
    std::unique_ptr<std::uint32_t[]> pixels_;
    std::size_t next_ = 0;
};

std::unique_ptr<RowReader> current_tiff_picture(const std::shared_ptr<OpenTiff>& opened) {
    try {
        if (TiffSamples::handles(TiffLayout(opened->file))) return std::make_unique<TiffReader>(opened);
        return std::make_unique<ConvertedTiffReader>(opened);
    } catch (const CodecError&) {
        if (opened->file.is_cut()) throw CodecError(ends_early);  // which explains any field that is missing
        throw;
    }
}

std::unique_ptr<RowReader> next_tiff_picture(const std::shared_ptr<OpenTiff>& opened) {
    const TiffPicture& picture = opened->pictures.list.at(++opened->index);
    try {
        if (picture.directory == 0)
            throw CodecError(opened->pictures.is_cut ? ends_early : "its directory is damaged");
        if (picture.slice == 0) opened->file.go_to(picture.directory);
        return current_tiff_picture(opened);
    } catch (const CodecError& error) {
        return std::make_unique<DamagedPicture>(error, [opened] { return next_tiff_picture(opened); });
    }
}

}  // namespace

std::unique_ptr<RowReader> tiff_reader(ByteSource& source) {
    return current_tiff_picture(std::make_shared<OpenTiff>(source));
}

}  // namespace pixvet
