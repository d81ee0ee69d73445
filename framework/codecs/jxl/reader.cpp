// JPEG XL. A page is a frame as it is shown, and its bands are colour, alpha, and then the other channels.

#include <algorithm>
#include <cstring>
#include <utility>

#include "decoder.hpp"
#include "image/convert.hpp"
#include "image/formats/modules.hpp"
#include "image/source.hpp"
#include "support/parallel.hpp"

namespace pixvet {
namespace {

std::string channel_name(const JxlPass& pass, std::uint32_t index, const JxlExtraChannelInfo& channel) {
    std::string name(channel.name_length, '\0');
    require(JxlDecoderGetExtraChannelName(pass.get(), index, name.data(), name.size() + 1));
    return name.empty() && channel.type == JXL_CHANNEL_DEPTH ? "Z" : name;
}

struct JxlFile {
    explicit JxlFile(ByteSource& source) : bytes(source.whole()) {
        JxlPass pass(bytes, JXL_DEC_BASIC_INFO | JXL_DEC_COLOR_ENCODING | JXL_DEC_FRAME);
        pass.advance_to(JXL_DEC_BASIC_INFO);
        require(JxlDecoderGetBasicInfo(pass.get(), &basic));
        page.info.size = checked_size(basic.xsize, basic.ysize);
        page.orientation = orientation_from(basic.orientation);
        page.why_not_streamed = decoded_whole;
        describe_channels(pass);

        pass.advance_to(JXL_DEC_COLOR_ENCODING);
        page.metadata.colour = pass.colour(JXL_COLOR_PROFILE_TARGET_ORIGINAL);
        decoded_colour = pass.colour(JXL_COLOR_PROFILE_TARGET_DATA);
        if (basic.uses_original_profile == JXL_TRUE) decoded_colour = page.metadata.colour;

        for (JxlFrameHeader frame{}; frame.is_last == JXL_FALSE; ticks.push_back(frame.duration)) {
            if (std::ssize(ticks) == max_pictures) throw CodecError("it has too many frames");
            pass.advance_to(JXL_DEC_FRAME);
            require(JxlDecoderGetFrameHeader(pass.get(), &frame));
            if (basic.have_animation == JXL_FALSE) frame.is_last = JXL_TRUE;  // its layers make one frame
        }
    }

    void describe_channels(const JxlPass& pass) {
        std::uint32_t bits = basic.exponent_bits_per_sample > 0 ? 32 : basic.bits_per_sample;
        std::vector<std::string> names{"R", "G", "B"};
        if (basic.num_color_channels == 1) names = {"Y"};
        page.info.alpha = Alpha::data;
        for (std::uint32_t i = 0; i < basic.num_extra_channels; ++i) {
            JxlExtraChannelInfo channel{};
            require(JxlDecoderGetExtraChannelInfo(pass.get(), i, &channel));
            if (channel.type == JXL_CHANNEL_BLACK) throw CodecError("CMYK is not supported");
            bits = std::max(bits, channel.exponent_bits_per_sample > 0 ? 32 : channel.bits_per_sample);
            if (channel.type == JXL_CHANNEL_ALPHA && page.info.alpha == Alpha::data) {
                page.info.alpha =
                    channel.alpha_premultiplied == JXL_TRUE ? Alpha::premultiplied : Alpha::straight;
                names.insert(names.begin() + basic.num_color_channels, "A");
            } else {
                others.push_back(i);
                names.push_back(channel_name(pass, i, channel));
            }
        }
        if (std::ssize(names) > max_bands) throw CodecError("it has too many channels");
        page.info.bands = static_cast<int>(names.size());
        page.info.type = bits <= 8 ? SampleType::u8 : bits <= 16 ? SampleType::u16 : SampleType::f32;
        colours = page.info;
        colours.bands -= static_cast<int>(others.size());
        if (others.empty()) return;
        if (names.size() <= 4) page.info.alpha = Alpha::data;
        page.metadata.band_names = std::move(names);
    }

    std::string bytes;
    JxlBasicInfo basic;
    StoredHeader page;
    RasterInfo colours;                 ///< a page's colour and alpha
    std::vector<std::uint32_t> others;  ///< its other channels, as libjxl numbers the extra ones
    /// Not the page's in a lossy file with an ICC profile, which libjxl does not convert to.
    ColourSpace decoded_colour;
    std::vector<std::uint32_t> ticks;  ///< of each frame
    std::optional<JxlPass> frames;
    std::size_t next_frame = 0;  ///< of that pass
};

JxlPixelFormat format_of(const RasterInfo& info) {
    return {static_cast<std::uint32_t>(info.bands),
            info.type == SampleType::u8    ? JXL_TYPE_UINT8
            : info.type == SampleType::u16 ? JXL_TYPE_UINT16
                                           : JXL_TYPE_FLOAT,
            JXL_NATIVE_ENDIAN, 0};
}

class JxlReader : public RowReader {
public:
    JxlReader(std::shared_ptr<JxlFile> file, std::size_t index)
        : file_(std::move(file)), index_(index), colours_(file_->colours) {
        header = file_->page;
        const JxlBasicInfo& basic = file_->basic;
        if (is_preview()) {
            colours_.size = checked_size(basic.preview.xsize, basic.preview.ysize);
            header.info = colours_;
            header.metadata.band_names.clear();
        } else if (basic.have_animation == JXL_TRUE && basic.animation.tps_numerator > 0) {
            header.seconds =
                1.0 * file_->ticks[index] * basic.animation.tps_denominator / basic.animation.tps_numerator;
        }
    }

    void start() override {
        if (file_->decoded_colour != header.metadata.colour) {
            colours_.type = SampleType::f32;
            converter_.emplace(
                ImageInfo{{colours_.size.width, 1}, colours_.layout(), Depth::f32, colours_.alpha},
                file_->decoded_colour, header.metadata.colour);
        }
        pixels_ = untouched_bytes(colours_.bytes());
        is_preview() ? decode_preview() : decode_frame();
    }

    void read(std::span<std::byte> row) override {
        const std::span decoded(pixels_.get() + y_ * colours_.row_bytes(), colours_.row_bytes());
        const std::size_t sample = sample_bytes(header.info.type);
        if (converter_) {
            converter_->convert(decoded);
            ImageInfo stored = colours_.image();
            stored.depth = header.info.depth();
            if (stored.depth != Depth::f32) convert_row(colours_.image(), decoded, stored, decoded);
        }
        if (planes_.empty()) {
            std::memcpy(row.data(), decoded.data(), row.size());
        } else {
            std::byte* target = row.data();
            for (std::size_t x = 0, width = colours_.size.width; x < width; ++x) {
                target = std::copy_n(&decoded[x * colours_.bands * sample], colours_.bands * sample, target);
                for (const auto& plane : planes_)
                    target = std::copy_n(&plane[(y_ * width + x) * sample], sample, target);
            }
        }
        ++y_;
    }

    std::unique_ptr<RowReader> next() override { return std::make_unique<JxlReader>(file_, index_ + 1); }

    Annotations annotations() override { return index_ == 0 ? jxl_annotations(file_->bytes) : Annotations{}; }

private:
    bool is_preview() const { return index_ == file_->ticks.size(); }

    void decode_preview() {
        JxlPass pass(file_->bytes, JXL_DEC_PREVIEW_IMAGE);
        pass.advance_to(JXL_DEC_NEED_PREVIEW_OUT_BUFFER);
        const JxlPixelFormat format = format_of(colours_);
        require(JxlDecoderSetPreviewOutBuffer(pass.get(), &format, pixels_.get(), colours_.bytes()));
        pass.advance_to(JXL_DEC_PREVIEW_IMAGE);
    }

    void decode_frame() {
        const auto [width, height] = colours_.size;
        // A pass that fails is not used again.
        std::optional<JxlPass> pass = std::exchange(file_->frames, std::nullopt);
        if (!pass) {
            pass.emplace(file_->bytes, JXL_DEC_FULL_IMAGE,
                         std::min<std::size_t>(JxlResizableParallelRunnerSuggestThreads(width, height),
                                               usable_cores()));
            file_->next_frame = 0;
        }
        JxlDecoderSkipFrames(pass->get(), index_ - file_->next_frame);
        pass->advance_to(JXL_DEC_NEED_IMAGE_OUT_BUFFER);
        const JxlPixelFormat format = format_of(colours_);
        require(JxlDecoderSetImageOutBuffer(pass->get(), &format, pixels_.get(), colours_.bytes()));
        const RasterInfo plane(colours_.size, 1, header.info.type);
        const JxlPixelFormat plane_format = format_of(plane);
        for (const std::uint32_t channel : file_->others)
            require(JxlDecoderSetExtraChannelBuffer(
                pass->get(), &plane_format, planes_.emplace_back(untouched_bytes(plane.bytes())).get(),
                plane.bytes(), channel));
        pass->advance_to(JXL_DEC_FULL_IMAGE);
        file_->next_frame = index_ + 1;
        if (file_->next_frame < file_->ticks.size()) file_->frames = std::move(pass);
    }

    std::shared_ptr<JxlFile> file_;
    std::size_t index_;
    RasterInfo colours_;  // as they are decoded
    std::optional<ColourConverter> converter_;
    std::unique_ptr<std::byte[]> pixels_;
    std::vector<std::unique_ptr<std::byte[]>> planes_;
    std::size_t y_ = 0;
};

std::unique_ptr<RowReader> jxl_reader(ByteSource& source) {
    const auto file = std::make_shared<JxlFile>(source);
    auto reader = std::make_unique<JxlReader>(file, 0);
    reader->roles.assign(file->ticks.size(), Role::page);
    if (file->basic.have_preview == JXL_TRUE) reader->roles.push_back(Role::preview);
    return reader;
}

}  // namespace
}  // namespace pixvet

const pixvet::CodecModule pixvet_codec_module{pixvet::jxl_reader};
