// A page is all that a part's data window or display window covers, and is 0 outside the data window.

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfPartType.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>
#include <ImfTiledInputPart.h>
#include <ImfVersion.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <set>

#include "exr.hpp"
#include "image/source.hpp"

namespace pixvet {
namespace {

class SourceStream : public Imf::IStream {
public:
    explicit SourceStream(ByteSource& source)
        : IStream(""), source_(source), cursor_(std::in_place, source) {}

    bool read(char* bytes, int count) override {
        if (!cursor_->read(std::as_writable_bytes(std::span(bytes, count)))) throw CodecError(ends_early);
        return true;
    }
    std::uint64_t tellg() override { return cursor_->offset(); }
    void seekg(std::uint64_t offset) override {
        if (offset >= tellg())
            cursor_->skip(offset - tellg());
        else
            cursor_.emplace(source_, offset);
    }

private:
    ByteSource& source_;
    std::optional<SourceCursor> cursor_;
};

/// The library makes room for an attribute, of up to 2 GiB, before it finds that the file lacks it.
void require_attributes(ByteSource& source) {
    SourceStream stream(source);
    const auto take = [&]<class T>(T value) {
        stream.read(reinterpret_cast<char*>(&value), sizeof value);
        return value;
    };
    const auto skip_name = [&] {
        bool is_name = false;
        while (take(char{}) != '\0') is_name = true;
        return is_name;
    };
    stream.seekg(4);
    const bool has_parts = Imf::isMultiPart(take(int{}));
    // An empty name ends each header, and an empty header ends several.
    for (bool was_attribute = false, goes_on = true; goes_on;) {
        const bool is_attribute = skip_name();
        goes_on = is_attribute || (has_parts && was_attribute);
        was_attribute = is_attribute;
        if (!is_attribute) continue;
        skip_name();
        const std::uint32_t size = take(std::uint32_t{});
        stream.seekg(stream.tellg() + size);
    }
}

struct ExrFile {
    struct Picture {
        int part = 0;
        Imath::V2i level{0, 0};
    };

    // A damaged table of chunks is an error, and is not rebuilt.
    explicit ExrFile(ByteSource& bytes) : source(bytes), stream(bytes), parts(stream, 0, false) {
        for (int part = 0; part < parts.parts(); ++part) {
            pictures.push_back({part});
            const Imf::Header& header = parts.header(part);
            if (header.type() != Imf::TILEDIMAGE || header.tileDescription().mode == Imf::ONE_LEVEL) continue;
            const Imf::TiledInputPart tiles(parts, part);
            for (int y = 0; y < tiles.numYLevels(); ++y)
                for (int x = 0; x < tiles.numXLevels(); ++x)
                    if (x + y > 0 && tiles.isValidLevel(x, y)) pictures.push_back({part, {x, y}});
        }
    }

    ByteSource& source;
    SourceStream stream;
    Imf::MultiPartInputFile parts;
    std::vector<Picture> pictures;
};

Size size_of(const Imath::Box2i& box) {
    return checked_size(std::int64_t{box.max.x} - box.min.x + 1, std::int64_t{box.max.y} - box.min.y + 1);
}

class ExrReader : public RowReader {
public:
    ExrReader(std::shared_ptr<ExrFile> file, std::size_t index)
        : file_(std::move(file)),
          index_(index),
          picture_(file_->pictures[index]),
          part_(file_->parts.header(picture_.part)),
          data_(part_.dataWindow()),
          window_(part_.displayWindow()) {
        if (is_level())
            window_ = data_ = Imf::TiledInputPart(file_->parts, picture_.part)
                                  .dataWindowForLevel(picture_.level.x, picture_.level.y);
        window_.extendBy(data_);
        y_ = window_.min.y;
        if (!is_level() && window_ != part_.displayWindow())
            header.notes.emplace_back("its pixels outside the display window are read too");
        constexpr unsigned tallest_streamed = 1024;
        if (is_tiled() && part_.tileDescription().ySize > tallest_streamed)
            header.why_not_streamed = "its tiles are very tall";

        describe_channels();
        const bool has_only_chroma = names_ == std::vector<std::string>{"Y", "BY", "RY"} ||
                                     names_ == std::vector<std::string>{"Y", "A", "BY", "RY"};
        if (has_only_chroma && index == 0 && !is_tiled()) {  // the library converts no other part
            header.info = {header.info.size, header.info.bands, SampleType::f16, Alpha::premultiplied};
            header.metadata.band_names.clear();
            header.converted_from = "luminance and chroma";
        }
        if (Imf::hasChromaticities(part_)) {
            const Imf::Chromaticities& xy = Imf::chromaticities(part_);
            header.metadata.colour = {.gamma = 1,
                                      .chromaticities = {{xy.white.x, xy.white.y, xy.red.x, xy.red.y,
                                                          xy.green.x, xy.green.y, xy.blue.x, xy.blue.y}}};
        }
        if (Imf::hasXDensity(part_))
            header.metadata.resolution =
                resolution_from(Imf::xDensity(part_), Imf::xDensity(part_) * part_.pixelAspectRatio(), 1);
    }

    void leave_unconverted() override {
        header.converted_from.clear();
        describe_channels();
    }

    void start() override {
        if (Imf::isDeepData(part_.type()))
            throw CodecError("it is a deep image, with a list of samples at each pixel; flatten it first");
        calling_exr([&] { header.converted_from.empty() ? open_channels() : open_as_rgb(); });
    }

    void read(std::span<std::byte> row) override {
        const int y = y_++;
        if (data_ != window_) std::ranges::fill(row, std::byte{0});
        if (y < data_.min.y || y > data_.max.y) return;
        std::byte* const target = &row[(data_.min.x - window_.min.x) * header.info.pixel_bytes()];
        std::byte* const decoded = calling_exr([&] { return decode(y); });
        if (rgb_) {
            for (int x = 0; x < width(); ++x)
                std::memcpy(target + x * header.info.pixel_bytes(), decoded + x * sizeof(Imf::Rgba),
                            header.info.pixel_bytes());
            return;
        }
        repeat_subsampled(decoded);
        if (header.info.type == SampleType::f64) return widen(decoded, target);
        std::memcpy(target, decoded, decoded_row_bytes());
    }

    std::unique_ptr<RowReader> next() override {
        return calling_exr([&] { return std::make_unique<ExrReader>(file_, index_ + 1); });
    }

    Annotations annotations() override { return {.blocks = attribute_blocks(part_)}; }

    std::vector<std::string> unwritable() override {
        std::vector<std::string> parts;
        if (part_.dataWindow() != part_.displayWindow() || data_.min != Imath::V2i(0, 0))
            parts.emplace_back("its data and display windows");
        const auto any_channel = [&](auto test) { return std::ranges::any_of(channels_, test); };
        if (any_channel([&](const Imf::Channel& one) { return one.type != channels_[0].type; }))
            parts.emplace_back("its channels' different types");
        if (!header.converted_from.empty())
            parts.emplace_back("its luminance and chroma");
        else if (any_channel([](const Imf::Channel& one) { return one.xSampling > 1 || one.ySampling > 1; }))
            parts.emplace_back("its subsampled channels");
        if (part_.hasPreviewImage()) parts.emplace_back("its preview image");
        return parts;
    }

private:
    bool is_level() const { return picture_.level != Imath::V2i(0, 0); }
    bool is_tiled() const { return part_.type() == Imf::TILEDIMAGE; }
    int width() const { return data_.max.x - data_.min.x + 1; }
    std::size_t decoded_sample_bytes() const { return header.info.type == SampleType::f16 ? 2 : 4; }
    std::size_t decoded_pixel_bytes() const { return names_.size() * decoded_sample_bytes(); }
    std::size_t decoded_row_bytes() const { return width() * decoded_pixel_bytes(); }

    void describe_channels() {
        names_.clear();
        channels_.clear();
        std::set<Imf::PixelType> types;
        for (auto at = part_.channels().begin(); at != part_.channels().end(); ++at) {
            names_.emplace_back(at.name());
            types.insert(at.channel().type);
        }
        const int bands = static_cast<int>(names_.size());
        if (bands < 1 || bands > max_bands)
            throw CodecError(fmt::format("it has {} channels, and the limit is 1 to {}", bands, max_bands));
        names_ = in_band_order(std::move(names_));
        for (const std::string& name : names_) channels_.push_back(part_.channels()[name]);
        // The narrowest type that has every value of each channel's.
        const SampleType type = types.contains(Imf::UINT)
                                    ? types.size() == 1 ? SampleType::u32 : SampleType::f64
                                : types.contains(Imf::FLOAT) ? SampleType::f32
                                                             : SampleType::f16;
        header.info = {size_of(window_), bands, type, alpha_of(names_)};
        if (names_ != usual_channels(bands)) header.metadata.band_names = names_;
    }

    void open_as_rgb() {
        rows_ = untouched_bytes(width() * sizeof(Imf::Rgba));
        rgb_.emplace(rgb_stream_.emplace(file_->source), 0);
        const std::int64_t left = data_.min.x * std::int64_t{sizeof(Imf::Rgba)};
        rgb_->setFrameBuffer(reinterpret_cast<Imf::Rgba*>(origin_of(rows_.get(), left)), 1, 0);
    }

    /// Each scan line goes to the same row, so a channel that lacks a line keeps its last.
    void open_channels() {
        if (is_tiled())
            tile_rows_ = std::min<std::int64_t>(part_.tileDescription().ySize, size_of(data_).height);
        rows_ = untouched_bytes(tile_rows_ * decoded_row_bytes());
        const std::size_t pixel = decoded_pixel_bytes();
        const std::int64_t left = data_.min.x * static_cast<std::int64_t>(pixel);
        Imf::FrameBuffer frame;
        for (std::size_t band = 0; band < names_.size(); ++band) {
            const Imf::Channel& channel = channels_[band];
            const bool is_widened = channel.type == Imf::HALF && header.info.type != SampleType::f16;
            frame.insert(names_[band],
                         Imf::Slice(is_widened ? Imf::FLOAT : channel.type,
                                    origin_of(rows_.get() + band * decoded_sample_bytes(), left),
                                    pixel * channel.xSampling, is_tiled() ? decoded_row_bytes() : 0,
                                    channel.xSampling, channel.ySampling, 0, false, is_tiled()));
        }
        if (is_tiled())
            tiles_.emplace(file_->parts, picture_.part).setFrameBuffer(frame);
        else
            lines_.emplace(file_->parts, picture_.part).setFrameBuffer(frame);
    }

    std::byte* decode(int y) {
        if (rgb_) rgb_->readPixels(y);
        if (lines_) lines_->readPixels(y);
        const auto [tile, row] = std::div(y - data_.min.y, tile_rows_);
        if (tiles_ && row == 0)
            tiles_->readTiles(0, tiles_->numXTiles(picture_.level.x) - 1, tile, tile, picture_.level.x,
                              picture_.level.y);
        return rows_.get() + row * decoded_row_bytes();
    }

    void repeat_subsampled(std::byte* row) const {
        const std::size_t pixel = decoded_pixel_bytes();
        for (const Imf::Channel& channel : channels_) {
            for (int x = 0; channel.xSampling > 1 && x < width(); ++x)
                if (x % channel.xSampling > 0)
                    std::memcpy(row + x * pixel, row + (x - 1) * pixel, decoded_sample_bytes());
            row += decoded_sample_bytes();
        }
    }

    void widen(const std::byte* decoded, std::byte* target) const {
        const auto copy_as = [&](auto sample) {
            std::memcpy(&sample, decoded, sizeof sample);
            const double value = sample;
            std::memcpy(target, &value, sizeof value);
            decoded += sizeof sample;
            target += sizeof value;
        };
        for (int x = 0; x < width(); ++x)
            for (const Imf::Channel& channel : channels_)
                channel.type == Imf::UINT ? copy_as(std::uint32_t{}) : copy_as(float{});
    }

    std::shared_ptr<ExrFile> file_;
    std::size_t index_;
    ExrFile::Picture picture_;
    const Imf::Header& part_;
    Imath::Box2i data_;
    Imath::Box2i window_;
    std::vector<std::string> names_;
    std::vector<Imf::Channel> channels_;
    int y_ = 0;
    int tile_rows_ = 1;
    std::unique_ptr<std::byte[]> rows_;
    std::optional<Imf::InputPart> lines_;
    std::optional<Imf::TiledInputPart> tiles_;
    std::optional<SourceStream> rgb_stream_;
    std::optional<Imf::RgbaInputFile> rgb_;
};

}  // namespace

std::unique_ptr<RowReader> exr_reader(ByteSource& source) {
    return calling_exr([&] {
        require_attributes(source);
        const auto file = std::make_shared<ExrFile>(source);
        auto reader = std::make_unique<ExrReader>(file, 0);
        reader->roles.clear();
        for (const ExrFile::Picture& picture : file->pictures)
            reader->roles.push_back(picture.level == Imath::V2i(0, 0) ? Role::page : Role::preview);
        return reader;
    });
}

}  // namespace pixvet
