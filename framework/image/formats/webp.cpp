#include <fmt/core.h>
#include <webp/decode.h>
#include <webp/demux.h>
#include <webp/encode.h>
#include <webp/mux.h>

#include <algorithm>
#include <cstring>

#include "image/formats/all.hpp"
#include "image/formats/byte_cursor.hpp"
#include "image/formats/exif.hpp"
#include "image/sink.hpp"
#include "image/source.hpp"

namespace pixvet {
namespace {

constexpr const char* damaged_webp = "it is damaged";

WebPData webp_data(std::string_view bytes) {
    return {reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()};
}

class WebpReader : public RowReader {
public:
    explicit WebpReader(ByteSource& source) {
        const std::size_t length = std::size_t{8} + ByteCursor(source.part(4, 4)).little_endian(4);
        if (!source.has(0, length)) throw CodecError(ends_early);
        file_ = source.part(0, length);
        const WebPData data = webp_data(file_);
        chunks_.reset(WebPDemux(&data));
        WebPIterator frame{};
        if (!chunks_ || WebPDemuxGetFrame(chunks_.get(), 1, &frame) == 0) throw CodecError(damaged_webp);
        frame_ = frame;
        WebPDemuxReleaseIterator(&frame);

        const Size size = checked_size(WebPDemuxGetI(chunks_.get(), WEBP_FF_CANVAS_WIDTH),
                                       WebPDemuxGetI(chunks_.get(), WEBP_FF_CANVAS_HEIGHT));
        if (frame_.x_offset + frame_.width > size.width || frame_.y_offset + frame_.height > size.height)
            throw CodecError(damaged_webp);
        // What the first frame leaves of the canvas is transparent.
        const bool alpha = frame_.has_alpha != 0 || size != Size{frame_.width, frame_.height};
        header.info = {size, alpha ? Layout::rgba : Layout::rgb, Depth::u8};
        header.why_not_streamed = decoded_whole;
        if (frame_.num_frames > 1) header.notes.emplace_back("only its first frame is read");
        header.metadata.colour.icc_profile = chunk("ICCP");
        apply_exif(chunk("EXIF"), header);
    }

    void start() override {
        const std::size_t bytes = frame_row_bytes() * frame_.height;
        pixels_ = untouched_bytes(bytes);
        const auto decode = has_alpha(header.info.layout()) ? WebPDecodeRGBAInto : WebPDecodeRGBInto;
        if (decode(frame_.fragment.bytes, frame_.fragment.size,
                   reinterpret_cast<std::uint8_t*>(pixels_.get()), bytes, frame_row_bytes()) == nullptr)
            throw CodecError(damaged_webp);
    }

    void read(std::span<std::byte> row) override {
        const int y = y_++ - frame_.y_offset;
        std::ranges::fill(row, std::byte{0});
        if (y >= 0 && y < frame_.height)
            std::memcpy(&row[frame_.x_offset * channel_count(header.info.layout())],
                        &pixels_[y * frame_row_bytes()], frame_row_bytes());
    }

private:
    std::size_t frame_row_bytes() const {
        return std::size_t{1} * frame_.width * channel_count(header.info.layout());
    }

    std::string chunk(const char* name) const {
        WebPChunkIterator found{};
        if (WebPDemuxGetChunk(chunks_.get(), name, 1, &found) == 0) return {};
        const WebPData data = found.chunk;
        WebPDemuxReleaseChunkIterator(&found);
        return {reinterpret_cast<const char*>(data.bytes), data.size};
    }

    std::string file_;
    std::unique_ptr<WebPDemuxer, decltype(&WebPDemuxDelete)> chunks_{nullptr, WebPDemuxDelete};
    WebPIterator frame_{};
    std::unique_ptr<std::byte[]> pixels_;
    int y_ = 0;
};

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
        WebPData file{};
        if (!mux || !add("ICCP", metadata.colour.icc_profile) ||
            !add("EXIF", metadata.resolution ? exif_of(*metadata.resolution) : "") ||
            WebPMuxAssemble(mux.get(), &file) != WEBP_MUX_OK)
            throw std::bad_alloc();
        sink_.write(file.bytes, file.size);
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
        .reader = make_reader<WebpReader>,
        .storage = webp_storage,
        .writer = make_writer<WebpWriter>,
    };
}

}  // namespace pixvet
