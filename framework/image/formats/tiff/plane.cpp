#include "image/formats/tiff/plane.hpp"

#include <fmt/core.h>
#include <libdeflate.h>
#include <zlib.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "image/formats/byte_cursor.hpp"
#include "image/source.hpp"

namespace pixvet {
namespace {

/// A larger strip is decoded a row at a time.
constexpr std::size_t most_strip_bytes = std::size_t{16} << 20;
constexpr const char* damaged_deflate = "its compressed pixels are damaged";

template <class T>
void add_up(std::span<std::byte> row, std::size_t step) {
    for (std::size_t i = step * sizeof(T); i < row.size(); i += sizeof(T)) {
        T before{};
        T value{};
        std::memcpy(&before, &row[i - step * sizeof(T)], sizeof(T));
        std::memcpy(&value, &row[i], sizeof(T));
        value += before;
        std::memcpy(&row[i], &value, sizeof(T));
    }
}

/// One plane of a page, and what every way of reading it needs.
///
/// libtiff would hold a whole strip in memory, even an uncompressed one. It also stops inflating when it has
/// enough bytes, which for damaged data is often before their checksum. So those two kinds are read here.
struct PlanePlace {
    std::uint32_t block(std::size_t y, std::size_t column = 0) const {
        const std::size_t sheet = blocks.are_tiles ? plane * slices + layout.slice : plane;
        return (sheet * blocks.down + y / blocks.rows) * blocks.across + column;
    }
    /// Slices in strips follow each other, and the strips are those of the first.
    std::uint64_t offset(std::uint32_t index) const {
        return TIFFGetStrileOffset(file.get(), index) +
               (blocks.are_tiles ? 0 : blocks.row_bytes * layout.size.height * layout.slice);
    }
    std::uint64_t length(std::uint32_t index) const { return TIFFGetStrileByteCount(file.get(), index); }

    bool is_raw() const { return layout.compression == COMPRESSION_NONE && has_usual_bits(); }
    bool is_deflated() const {
        const bool has_words = layout.bits >= 8 && (layout.bits & (layout.bits - 1)) == 0;
        return is_deflate() && has_usual_bits() &&
               (predictor == PREDICTOR_NONE ||
                (predictor <= PREDICTOR_FLOATINGPOINT && predictor > 0 && has_words));
    }
    bool is_deflate() const {
        return layout.compression == COMPRESSION_ADOBE_DEFLATE || layout.compression == COMPRESSION_DEFLATE;
    }
    bool has_usual_bits() const { return file.field<std::uint16_t>(TIFFTAG_FILLORDER) == FILLORDER_MSB2LSB; }

    /// Undoes the byte order, and the predictors of TIFF 6.0, section 14, and of Adobe's Technical Note 3.
    void restore(std::span<std::byte> rows) const {
        const std::size_t size = layout.bits % 8 == 0 ? layout.bits / 8 : 1;
        if (predictor != PREDICTOR_FLOATINGPOINT && TIFFIsByteSwapped(file.get()) != 0)
            reverse_each(rows, size);
        if (predictor == PREDICTOR_NONE) return;
        const auto add = size == 1 || predictor == PREDICTOR_FLOATINGPOINT ? add_up<std::uint8_t>
                         : size == 2                                       ? add_up<std::uint16_t>
                         : size == 4                                       ? add_up<std::uint32_t>
                                                                           : add_up<std::uint64_t>;
        for (; !rows.empty(); rows = rows.subspan(blocks.row_bytes)) {
            const std::span<std::byte> row = rows.first(blocks.row_bytes);
            add(row, layout.samples_a_plane());
            if (predictor != PREDICTOR_FLOATINGPOINT) continue;
            const std::vector<std::byte> sorted(row.begin(), row.end());  // every top byte first
            const std::size_t count = row.size() / size;
            for (std::size_t i = 0; i < count; ++i)
                for (std::size_t b = 0; b < size; ++b) row[i * size + b] = sorted[(size - 1 - b) * count + i];
        }
    }

    ByteSource& source;
    TiffFile& file;
    TiffLayout layout;
    std::size_t plane;
    TiffBlocks blocks{file, layout};
    std::size_t slices = file.field<std::uint32_t>(TIFFTAG_IMAGEDEPTH, 1);
    int predictor =
        is_deflate() ? file.field<std::uint16_t>(TIFFTAG_PREDICTOR, PREDICTOR_NONE) : PREDICTOR_NONE;
};

/// Uncompressed strips, which go straight from the file to the caller.
class RawStrips : public TiffPlane {
public:
    explicit RawStrips(const PlanePlace& place) : place_(place) {}

    void read(std::span<std::byte> rows) override {
        const TiffBlocks& strips = place_.blocks;
        while (!rows.empty()) {
            const std::uint64_t start = offset_of(y_);
            std::size_t bytes = 0;
            do {  // strips that follow each other are read as one
                const std::size_t count =
                    std::min(strips.rows - y_ % strips.rows, (rows.size() - bytes) / strips.row_bytes);
                if (place_.length(place_.block(y_)) < (y_ % strips.rows + count) * strips.row_bytes)
                    throw CodecError("a strip is shorter than its rows");
                y_ += count;
                bytes += count * strips.row_bytes;
            } while (bytes < rows.size() && offset_of(y_) == start + bytes);
            if (place_.source.read(start, rows.first(bytes)) < bytes) throw CodecError(ends_early);
            place_.restore(rows.first(bytes));
            rows = rows.subspan(bytes);
        }
    }

private:
    std::uint64_t offset_of(std::size_t y) const {
        return place_.offset(place_.block(y)) + y % place_.blocks.rows * place_.blocks.row_bytes;
    }

    PlanePlace place_;
    std::size_t y_ = 0;
};

/// Holds one strip, or one row of tiles.
class DecodedBlocks : public TiffPlane {
public:
    explicit DecodedBlocks(const PlanePlace& place)
        : place_(place),
          block_bytes_(place.blocks.rows * place.blocks.row_bytes),
          band_(untouched_bytes(place.blocks.across * block_bytes_)) {
        if (!place.is_deflated()) return;
        inflater_.reset(libdeflate_alloc_decompressor());
        if (!inflater_) throw std::bad_alloc();
    }

    void read(std::span<std::byte> rows) override {
        const TiffBlocks& blocks = place_.blocks;
        const std::size_t row_bytes = place_.layout.row_bytes(place_.layout.size.width);
        for (; !rows.empty(); rows = rows.subspan(row_bytes), ++y_) {
            for (std::size_t column = 0; column < blocks.across; ++column) {
                std::byte* const block = &band_[column * block_bytes_];
                if (y_ % blocks.rows == 0) decode(place_.block(y_, column), block);
                const std::size_t left = column * blocks.row_bytes;
                std::memcpy(&rows[left], block + y_ % blocks.rows * blocks.row_bytes,
                            std::min(blocks.row_bytes, row_bytes - left));
            }
        }
    }

private:
    void decode(std::uint32_t index, std::byte* block) {
        const std::size_t rows = std::min(place_.blocks.rows, place_.layout.size.height - y_);
        const std::size_t needed = rows * place_.blocks.row_bytes;
        if (inflater_) {
            // No stream needs more, whatever the file claims.
            const std::string packed = place_.source.part(
                place_.offset(index), std::min<std::uint64_t>(place_.length(index), 2 * block_bytes_ + 4096));
            std::size_t got = 0;
            if (libdeflate_zlib_decompress(inflater_.get(), packed.data(), packed.size(), block, block_bytes_,
                                           &got) != LIBDEFLATE_SUCCESS ||
                got < needed)
                throw CodecError(damaged_deflate);
            return place_.restore({block, needed});
        }
        // libtiff does not look at the length of an uncompressed tile.
        if (place_.is_raw() && place_.length(index) < needed)
            throw CodecError("a tile is shorter than its rows");
        const bool is_tile = place_.blocks.are_tiles;
        const tmsize_t count = is_tile ? block_bytes_ : needed;
        place_.file.run([&] {
            return (is_tile ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(place_.file.get(), index, block,
                                                                          count) == count;
        });
    }

    PlanePlace place_;
    std::size_t block_bytes_;
    std::unique_ptr<std::byte[]> band_;
    std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater_{
        nullptr, libdeflate_free_decompressor};
    std::size_t y_ = 0;
};

/// Large deflated strips.
class InflatedRows : public TiffPlane {
public:
    explicit InflatedRows(const PlanePlace& place) : place_(place) {
        if (inflateInit(&stream_) != Z_OK) throw std::bad_alloc();
    }
    InflatedRows(const InflatedRows&) = delete;
    InflatedRows& operator=(const InflatedRows&) = delete;
    ~InflatedRows() override { inflateEnd(&stream_); }

    void read(std::span<std::byte> rows) override {
        const TiffBlocks& strips = place_.blocks;
        for (; !rows.empty(); rows = rows.subspan(strips.row_bytes)) {
            if (y_ % strips.rows == 0) {
                packed_.emplace(place_.source, place_.offset(place_.block(y_)));
                inflateReset(&stream_);
            }
            if (!fill(rows.first(strips.row_bytes))) throw CodecError(damaged_deflate);
            place_.restore(rows.first(strips.row_bytes));
            ++y_;
            if (y_ % strips.rows == 0 || y_ == static_cast<std::size_t>(place_.layout.size.height))
                end_strip();
        }
    }

private:
    /// False if the stream ends first.
    bool fill(std::span<std::byte> bytes) {
        stream_.next_out = reinterpret_cast<Bytef*>(bytes.data());
        stream_.avail_out = bytes.size();
        for (int status = Z_OK; stream_.avail_out > 0;) {
            if (status == Z_STREAM_END) return false;
            const std::string_view packed = packed_->peek();
            stream_.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(packed.data()));  // only read
            stream_.avail_in = packed.size();
            status = inflate(&stream_, Z_NO_FLUSH);
            if (status != Z_OK && status != Z_STREAM_END) throw CodecError(damaged_deflate);
            packed_->skip(packed.size() - stream_.avail_in);
        }
        return true;
    }

    /// Goes on to the checksum. The last strip may have as many rows as the others.
    void end_strip() {
        std::vector<std::byte> row(place_.blocks.row_bytes);
        for (std::size_t y = y_; fill(row); ++y)
            if (y % place_.blocks.rows == 0) throw CodecError(damaged_deflate);
    }

    PlanePlace place_;
    z_stream stream_{};
    std::optional<SourceCursor> packed_;
    std::size_t y_ = 0;
};

/// Other large strips. libtiff keeps one place in a file, so each plane has the file open.
class Scanlines : public TiffPlane {
public:
    explicit Scanlines(const PlanePlace& place)
        : file_(place.source), plane_(place.plane), row_bytes_(place.blocks.row_bytes) {
        file_.go_to(TIFFCurrentDirOffset(place.file.get()));
        if (TIFFScanlineSize64(file_.get()) != row_bytes_) throw CodecError("its rows have two lengths");
    }

    void read(std::span<std::byte> rows) override {
        for (; !rows.empty(); rows = rows.subspan(row_bytes_))
            file_.run([&] { return TIFFReadScanline(file_.get(), rows.data(), y_++, plane_) == 1; });
    }

private:
    TiffFile file_;
    std::uint16_t plane_;
    std::size_t row_bytes_;
    std::uint32_t y_ = 0;
};

}  // namespace

TiffBlocks::TiffBlocks(const TiffFile& file, const TiffLayout& layout)
    : are_tiles(TIFFIsTiled(file.get()) != 0) {
    const std::size_t width = layout.size.width;
    const std::size_t height = layout.size.height;
    const std::size_t columns = are_tiles ? file.field<std::uint32_t>(TIFFTAG_TILEWIDTH) : width;
    rows = are_tiles ? file.field<std::uint32_t>(TIFFTAG_TILELENGTH)
                     : std::min<std::size_t>(file.field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP), height);
    // A tile may pass the page's edges, and a small page may have one of the usual size.
    constexpr std::size_t usual_side = 4096;
    if (columns < 1 || rows < 1 || columns > std::max(2 * width, usual_side) ||
        rows > std::max(2 * height, usual_side) ||
        (columns < width && columns * layout.samples_a_plane() * layout.bits % 8 != 0))
        throw CodecError(
            fmt::format("its tiles of {}x{} do not suit its size of {}x{}", columns, rows, width, height));
    row_bytes = layout.row_bytes(columns);
    across = (width + columns - 1) / columns;
    down = (height + rows - 1) / rows;
}

std::unique_ptr<TiffPlane> open_tiff_plane(ByteSource& source, TiffFile& file, const TiffLayout& layout,
                                           int plane) {
    const PlanePlace place{source, file, layout, static_cast<std::size_t>(plane)};
    const TiffBlocks& blocks = place.blocks;
    const bool are_slices_apart = blocks.are_tiles ? file.field<std::uint32_t>(TIFFTAG_TILEDEPTH, 1) == 1 &&
                                                         std::cmp_less(layout.slice, place.slices)
                                                   : place.is_raw() && !layout.is_planar;
    if ((layout.slice > 0 || (place.slices > 1 && layout.is_planar)) && !are_slices_apart)
        throw CodecError("its slices are read only from uncompressed strips, or from tiles of one slice");
    if (!blocks.are_tiles && place.is_raw()) return std::make_unique<RawStrips>(place);
    if (blocks.are_tiles || blocks.rows * blocks.row_bytes <= most_strip_bytes)
        return std::make_unique<DecodedBlocks>(place);
    if (place.is_deflated()) return std::make_unique<InflatedRows>(place);
    return std::make_unique<Scanlines>(place);
}

}  // namespace pixvet
