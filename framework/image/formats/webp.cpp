#include <fmt/core.h>
#include <webp/decode.h>
#include <webp/demux.h>
#include <webp/encode.h>
#include <webp/mux.h>

#include <algorithm>
#include <array>

#include "image/formats/all.hpp"
#include "image/formats/animation.hpp"
#include "image/formats/byte_cursor.hpp"
#include "image/formats/exif.hpp"
#include "image/formats/losses.hpp"
#include "image/formats/photoshop.hpp"
#include "image/formats/xmp.hpp"
#include "image/sink.hpp"
#include "image/source.hpp"

namespace pixvet {
namespace {

constexpr const char* damaged_webp = "it is damaged";

WebPData webp_data(std::string_view bytes) {
    return {reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()};
}

/// A still picture is its one frame.
class WebpFile : public Animation {
public:
    explicit WebpFile(ByteSource& source) : source_(source) {
        const std::size_t length = std::size_t{8} + ByteCursor(source.part(4, 4)).little_endian(4);
        if (!source.has(0, length)) throw CodecError(ends_early);
        file_ = source.part(0, length);
        const WebPData data = webp_data(file_);
        chunks_.reset(WebPDemux(&data));
        if (!chunks_) throw CodecError(damaged_webp);
        const Size size = checked_size(WebPDemuxGetI(chunks_.get(), WEBP_FF_CANVAS_WIDTH),
                                       WebPDemuxGetI(chunks_.get(), WEBP_FF_CANVAS_HEIGHT));
        find_frames();
        header.info = {size, frames[0].has_alpha ? Layout::rgba : Layout::rgb};
        header.why_not_streamed = decoded_whole;
        header.metadata.colour.icc_profile = chunk("ICCP");
        apply_exif(chunk("EXIF"), header);
    }

    bool is_animated() const {
        return (WebPDemuxGetI(chunks_.get(), WEBP_FF_FORMAT_FLAGS) & ANIMATION_FLAG) != 0;
    }

    std::unique_ptr<std::byte[]> decode(std::size_t index) const {
        const std::size_t bytes = row_bytes(index) * frames[index].size.height;
        auto pixels = untouched_bytes(bytes);
        const WebPData data = webp_data(coded_[index]);
        WebPBitstreamFeatures coded{};
        if (WebPGetFeatures(data.bytes, data.size, &coded) != VP8_STATUS_OK ||
            Size{coded.width, coded.height} != frames[index].size ||
            (frames[index].has_alpha ? WebPDecodeRGBAInto : WebPDecodeRGBInto)(
                data.bytes, data.size, reinterpret_cast<std::uint8_t*>(pixels.get()), bytes,
                row_bytes(index)) == nullptr)
            throw CodecError(damaged_webp);
        return pixels;
    }

    void draw(std::size_t index, Canvas& canvas) override {
        const auto pixels = decode(index);
        for (int y = 0; y < frames[index].size.height; ++y)
            canvas.draw(y, {&pixels[y * row_bytes(index)], row_bytes(index)});
    }

    Annotations annotations() override {
        Losses lost;
        return annotations(lost);
    }

    Annotations annotations(Losses& lost) const {
        constexpr std::array of_the_pixels = {"VP8X", "VP8 ", "VP8L", "ALPH", "ANIM", "ANMF", "ICCP"};
        Annotations found;
        for (const auto& [name, data] : riff_chunks()) {
            if (name == "EXIF")
                keep_first(found.exif, bare_exif(data), "EXIF", lost);
            else if (name == "XMP " || name == std::string_view("XMP\0", 4))  // as ImageMagick 6 names it
                keep_first(found.xmp, data, "XMP", lost);
            else if (name == "C2PA")
                lost.insert("its content credentials");
            else if (std::ranges::count(of_the_pixels, name) == 0)
                found.blocks.push_back({std::string(name), std::string(data)});
        }
        if (xmp_holds_picture(found.xmp)) lost.insert(picture_in_xmp);
        if (source_.has(file_.size() + file_.size() % 2, 1)) lost.insert("what follows its end");
        return found;
    }

private:
    /// libwebp lists no names, and finds each frame by a search from the first.
    std::vector<std::pair<std::string_view, std::string_view>> riff_chunks() const {
        std::vector<std::pair<std::string_view, std::string_view>> chunks;
        for (ByteCursor at(file_, 12); at.rest().size() >= 8;) {
            const std::string_view name = at.take(4);
            const std::size_t length = at.little_endian(4);
            chunks.emplace_back(name, at.rest().substr(0, length));
            at.take(std::min(length + length % 2, at.rest().size()));
        }
        return chunks;
    }

    void find_frames() {
        if (!is_animated()) {
            WebPIterator still{};
            if (WebPDemuxGetFrame(chunks_.get(), 1, &still) == 0) throw CodecError(damaged_webp);
            frames.push_back({.size = {still.width, still.height}, .has_alpha = still.has_alpha != 0});
            coded_.emplace_back(reinterpret_cast<const char*>(still.fragment.bytes), still.fragment.size);
            return WebPDemuxReleaseIterator(&still);
        }
        for (const auto& [name, data] : riff_chunks())
            if (name == "ANMF") add_frame(ByteCursor(data));
        if (frames.empty()) throw CodecError(damaged_webp);
    }

    /// RFC 9649, section 2.7.1.1. The demuxer has seen that each frame lies on the canvas.
    void add_frame(ByteCursor at) {
        std::array<int, 5> fields{};
        for (int& field : fields) field = static_cast<int>(at.little_endian(3));
        const std::uint32_t flags = at.byte();
        const WebPData data = webp_data(coded_.emplace_back(at.rest()));
        WebPBitstreamFeatures coded{};
        WebPGetFeatures(data.bytes, data.size, &coded);  // decode() reports a failure
        const Size size = coded.width > 0 ? Size{coded.width, coded.height} : Size{1, 1};
        frames.push_back({.left = 2 * fields[0],
                          .top = 2 * fields[1],
                          .size = size,
                          .has_alpha = coded.has_alpha != 0,
                          .blends = (flags & 2) == 0,
                          .disposal = (flags & 1) != 0 ? Disposal::clear : Disposal::keep,
                          .seconds = fields[4] / 1000.0});
    }

    std::size_t row_bytes(std::size_t index) const {
        return std::size_t{frames[index].has_alpha ? 4U : 3U} * frames[index].size.width;
    }

    std::string chunk(const char* name) const {
        WebPChunkIterator found{};
        if (WebPDemuxGetChunk(chunks_.get(), name, 1, &found) == 0) return {};
        const WebPData data = found.chunk;
        WebPDemuxReleaseChunkIterator(&found);
        return {reinterpret_cast<const char*>(data.bytes), data.size};
    }

    ByteSource& source_;
    std::string file_;
    std::unique_ptr<WebPDemuxer, decltype(&WebPDemuxDelete)> chunks_{nullptr, WebPDemuxDelete};
    std::vector<std::string_view> coded_;  // of each frame
};

class StillWebpReader : public RowReader {
public:
    explicit StillWebpReader(std::unique_ptr<WebpFile> file) : file_(std::move(file)) {
        header = file_->header;
        if (file_->frames[0].size != header.info.size) throw CodecError(damaged_webp);
    }

    void start() override { pixels_ = file_->decode(0); }

    void read(std::span<std::byte> row) override {
        std::copy_n(&pixels_[y_++ * row.size()], row.size(), row.begin());
    }

    Annotations annotations() override { return file_->annotations(); }

    std::vector<std::string> unwritable() override {
        Losses lost;
        file_->annotations(lost);
        return {lost.begin(), lost.end()};
    }

private:
    std::unique_ptr<WebpFile> file_;
    std::unique_ptr<std::byte[]> pixels_;
    std::size_t y_ = 0;
};

std::unique_ptr<RowReader> webp_reader(ByteSource& source) {
    auto file = std::make_unique<WebpFile>(source);
    if (file->is_animated()) return animation_reader(std::move(file));
    return std::make_unique<StillWebpReader>(std::move(file));
}

class WebpWriter : public RowWriter {
public:
    WebpWriter(Sink& sink, const FileSpec& spec) : sink_(sink), spec_(spec) {
        if (WebPPictureInit(&picture_) == 0) throw CodecError("libwebp is of another version");
        picture_.use_argb = 1;
        picture_.width = spec.info.size.width;
        picture_.height = spec.info.size.height;
        if (WebPPictureAlloc(&picture_) == 0) throw std::bad_alloc();
        WebPMemoryWriterInit(&encoded_);
        picture_.writer = WebPMemoryWrite;
        picture_.custom_ptr = &encoded_;
    }
    WebpWriter(const WebpWriter&) = delete;
    WebpWriter& operator=(const WebpWriter&) = delete;
    ~WebpWriter() override {
        WebPPictureFree(&picture_);
        WebPMemoryWriterClear(&encoded_);
    }

    void write(std::span<const std::byte> row) override {
        const std::size_t channels = channel_count(spec_.info.layout());
        std::uint32_t* argb = picture_.argb + y_++ * picture_.argb_stride;
        for (std::size_t i = 0; i < row.size(); i += channels) {
            const auto sample = [&](std::size_t c) { return std::to_integer<std::uint32_t>(row[i + c]); };
            *argb++ = (channels == 4 ? sample(3) : 255) << 24 | sample(0) << 16 | sample(1) << 8 | sample(2);
        }
    }

    void finish() override {
        const WebPConfig config = configure(spec_.options);
        if (WebPEncode(&config, &picture_) == 0) {
            if (picture_.error_code <= VP8_ENC_ERROR_BITSTREAM_OUT_OF_MEMORY) throw std::bad_alloc();
            throw CodecError(
                fmt::format("libwebp failed with error {}; an image this large may need a lower quality",
                            static_cast<int>(picture_.error_code)));
        }
        write_with_metadata({encoded_.mem, encoded_.size});
    }

private:
    static WebPConfig configure(const WriteOptions& options) {
        WebPConfig config{};
        if (WebPConfigInit(&config) == 0) throw CodecError("libwebp is of another version");
        if (options.quality) {
            config.quality = *options.quality;
            if (options.level) config.method = (*options.level - 1) * 6 / 8;
        } else if (WebPConfigLosslessPreset(&config, options.level.value_or(2)) != 0) {
            config.exact = 1;  // keeps the colour of transparent pixels
        }
        return config;
    }

    void write_with_metadata(const WebPData& plain) {
        const std::unique_ptr<WebPMux, decltype(&WebPMuxDelete)> mux(WebPMuxCreate(&plain, 0), WebPMuxDelete);
        const auto add = [&](const char* name, std::string_view bytes) {
            const WebPData data = webp_data(bytes);
            return bytes.empty() || WebPMuxSetChunk(mux.get(), name, &data, 1) == WEBP_MUX_OK;
        };
        const Metadata& metadata = spec_.metadata;
        const std::string exif = updated_exif(spec_);
        std::string unknown;
        for (const auto& [name, bytes] : metadata.annotations.blocks) {
            const std::string data = without_photoshop_thumbnails(bytes);
            unknown.append(name)
                .append(little_endian_bytes(data.size(), 4))
                .append(data)
                .append(data.size() % 2, '\0');
        }
        // libwebp writes one unknown chunk at most, and puts it last. This one has it write the extended
        // format, and then gives way to the real ones.
        const std::string_view stand_in = unknown.empty() ? "" : "..";
        WebPData file{};
        if (!mux || !add("ICCP", metadata.colour.icc_profile) ||
            !add("EXIF", metadata.resolution ? with_resolution(exif, *metadata.resolution) : exif) ||
            !add("XMP ", updated_xmp(metadata.annotations.xmp, spec_)) || !add("last", stand_in) ||
            WebPMuxAssemble(mux.get(), &file) != WEBP_MUX_OK)
            throw std::bad_alloc();
        const std::size_t kept = file.size - 8 - (stand_in.empty() ? 0 : 8 + stand_in.size());
        sink_.write("RIFF" + little_endian_bytes(kept + unknown.size(), 4));
        sink_.write(file.bytes + 8, kept);
        sink_.write(unknown);
        WebPDataClear(&file);
    }

    Sink& sink_;
    FileSpec spec_;
    WebPPicture picture_{};
    WebPMemoryWriter encoded_{};
    std::size_t y_ = 0;
};

StoredForm webp_storage(const ImageInfo& info, const WriteOptions& /*options*/) {
    return {.info = {info.size, has_alpha(info.layout) ? Layout::rgba : Layout::rgb, Depth::u8},
            .keeps_profile = true,
            .keeps_resolution = true,
            .keeps_exif = true,
            .uses_quality = true,
            .uses_level = true};
}

bool is_webp(std::string_view start) {
    return start.size() >= 12 && start.starts_with("RIFF") && start.substr(8, 4) == "WEBP";
}

}  // namespace

Codec webp_codec() {
    return {
        .name = "WebP",
        .extensions = {".webp"},
        .max_side = WEBP_MAX_DIMENSION,
        .is_encoded_whole = true,
        .recognises = is_webp,
        .reader = webp_reader,
        .storage = webp_storage,
        .writer = make_writer<WebpWriter>,
    };
}

}  // namespace pixvet
