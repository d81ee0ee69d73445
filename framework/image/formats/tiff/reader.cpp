#include <fmt/core.h>

#include <array>
#include <cstring>

#include "image/formats/tiff/plane.hpp"
#include "image/source.hpp"
#include "support/text.hpp"

namespace pixvet {
namespace {

bool is_page(const TiffFile& file) {
    return (file.field<std::uint32_t>(TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) == 0;
}

std::uint32_t count_of_blocks(TIFF* tiff) {
    return TIFFIsTiled(tiff) != 0 ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
}

bool holds_block(ByteSource& source, TIFF* tiff, std::uint32_t index) {
    return source.has(TIFFGetStrileOffset(tiff, index), TIFFGetStrileByteCount(tiff, index));
}

/// A stack may have one directory: as a volume, or as ImageJ stores a large one.
int slices_of(const TiffFile& file) {
    const char* description = nullptr;
    TIFFGetField(file.get(), TIFFTAG_IMAGEDESCRIPTION, &description);
    if (description != nullptr && std::string_view(description).starts_with("ImageJ="))
        for (const std::string_view line : split(description, "\n"))
            if (line.starts_with("images="))
                return parse_number<int>(line.substr(line.find('=') + 1)).value_or(1);
    return static_cast<int>(file.field<std::uint32_t>(TIFFTAG_IMAGEDEPTH, 1));
}

/// What the two ways of reading a file's first page share.
class TiffPage : public RowReader {
public:
    TiffPage(ByteSource& file, std::unique_ptr<TiffFile> opened)
        : source(file), tiff(std::move(opened)), layout(*tiff), blocks(*tiff, layout) {
        header.orientation = orientation_from(tiff->field<std::uint16_t>(TIFFTAG_ORIENTATION));
        read_metadata();
        if (!is_page(*tiff)) header.notes.emplace_back("only its preview is read");
        if (TIFFLastDirectory(tiff->get()) == 0)
            count_pages();
        else if (const int slices = slices_of(*tiff); slices > 1)
            header.notes.push_back(only_the_first(slices, "slices"));
    }

    void start() override {
        if (is_cut_ || tiff->is_cut()) throw CodecError(ends_early);
        for (std::uint32_t i = 0, count = count_of_blocks(tiff->get()); i < count; ++i) {
            if (!holds_block(source, tiff->get(), i)) throw CodecError(ends_early);
            if (TIFFGetStrileOffset(tiff->get(), i) == 0 && layout.compression != COMPRESSION_OJPEG)
                throw CodecError(fmt::format("its {} {} is missing", blocks.are_tiles ? "tile" : "strip", i));
        }
    }

    ByteSource& source;
    std::unique_ptr<TiffFile> tiff;
    TiffLayout layout;
    TiffBlocks blocks;

private:
    void read_metadata() {
        std::uint32_t length = 0;
        const char* profile = nullptr;
        if (TIFFGetField(tiff->get(), TIFFTAG_ICCPROFILE, &length, &profile) == 1)
            header.metadata.icc_profile.assign(profile, length);
        const auto unit = tiff->field<std::uint16_t>(TIFFTAG_RESOLUTIONUNIT);
        if (unit != RESUNIT_NONE)
            header.metadata.resolution = resolution_from(tiff->field<float>(TIFFTAG_XRESOLUTION),
                                                         tiff->field<float>(TIFFTAG_YRESOLUTION),
                                                         unit == RESUNIT_CENTIMETER ? 1 / 2.54 : 1);
    }

    /// The levels of a pyramid are not pages.
    void count_pages() {
        constexpr int most_counted = 1000;
        TiffFile later(source);
        int pages = 1;
        for (int i = 0; i < most_counted && !is_cut_ && TIFFReadDirectory(later.get()) == 1; ++i) {
            pages += is_page(later) ? 1 : 0;
            is_cut_ = !holds_block(source, later.get(), count_of_blocks(later.get()) - 1);
        }
        is_cut_ = is_cut_ || later.is_cut();
        if (pages > most_counted)
            header.notes.push_back(
                fmt::format("only the first of its more than {} pages is read", most_counted));
        else if (pages > 1)
            header.notes.push_back(only_the_first(pages, "pages"));
    }

    bool is_cut_ = false;
};

class TiffReader : public TiffPage {
public:
    TiffReader(ByteSource& file, std::unique_ptr<TiffFile> opened)
        : TiffPage(file, std::move(opened)), samples_(*tiff, layout, header) {
        constexpr std::size_t most_band_bytes = std::size_t{512} << 20;
        const std::size_t band_rows = blocks.are_tiles ? blocks.rows : 1;
        const std::size_t band_bytes =
            band_rows * blocks.across * blocks.row_bytes * samples_.planes().size();
        if (band_bytes <= most_band_bytes) return;
        if (band_bytes / 8 > header.info.row_bytes() * header.info.size.height)
            throw CodecError("a row of its tiles takes far more memory than the image");
        header.why_not_streamed = "a row of its tiles takes over 512 MiB";
    }

    void start() override {
        TiffPage::start();
        for (const int plane : samples_.planes()) {
            planes_.push_back(open_tiff_plane(source, *tiff, layout, plane));
            if (!samples_.is_plain()) rows_.emplace_back(layout.row_bytes(layout.size.width));
        }
    }

    void read(std::span<std::byte> row) override {
        if (rows_.empty()) return planes_[0]->read(row);
        for (std::size_t i = 0; i < planes_.size(); ++i) planes_[i]->read(rows_[i]);
        samples_.convert(rows_, row);
    }

    void read_rows(std::span<std::byte> rows) override {
        if (rows_.empty()) return planes_[0]->read(rows);
        RowReader::read_rows(rows);
    }

private:
    TiffSamples samples_;
    std::vector<std::unique_ptr<TiffPlane>> planes_;
    std::vector<std::vector<std::byte>> rows_;  // one of each plane, unless the samples are plain
};

/// For YCbCr, LogLuv and the old kind of JPEG, which libtiff turns into 8-bit RGB.
class ConvertedTiffReader : public TiffPage {
public:
    ConvertedTiffReader(ByteSource& file, std::unique_ptr<TiffFile> opened)
        : TiffPage(file, std::move(opened)) {
        if (TIFFRGBAImageOK(tiff->get(), cause_.data()) == 0) throw CodecError(cause_.data());
        header.info = {layout.size, Layout::rgb, Depth::u8};
        header.why_not_streamed = "its colours are converted whole";
        if (layout.photometric != PHOTOMETRIC_YCBCR && layout.compression != COMPRESSION_OJPEG) {
            header.metadata.icc_profile.clear();
            header.notes.emplace_back("its colours are converted to 8-bit RGB");
        }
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

}  // namespace

std::unique_ptr<RowReader> tiff_reader(ByteSource& source) {
    auto file = std::make_unique<TiffFile>(source);
    const bool is_cut = file->is_cut();
    try {
        if (TiffSamples::handles(TiffLayout(*file)))
            return std::make_unique<TiffReader>(source, std::move(file));
        return std::make_unique<ConvertedTiffReader>(source, std::move(file));
    } catch (const CodecError&) {
        if (is_cut) throw CodecError(ends_early);  // which explains any field that is missing
        throw;
    }
}

}  // namespace pixvet
