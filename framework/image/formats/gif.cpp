// Through giflib: stb leaves the pixels that a damaged file lacks blank, without a word.

#include <gif_lib.h>

#include <algorithm>

#include "image/formats/all.hpp"
#include "image/source.hpp"

namespace pixvet {
namespace {

/// Owns giflib's state for one file.
class GifFile {
public:
    explicit GifFile(ByteSource& source) : bytes_(source) {
        int error = 0;
        gif = DGifOpen(this, supply, &error);
        if (gif == nullptr) fail(error);
    }
    GifFile(const GifFile&) = delete;
    GifFile& operator=(const GifFile&) = delete;
    ~GifFile() { DGifCloseFile(gif, nullptr); }

    void check(int status) const {
        if (status != GIF_OK) fail(gif->Error);
    }

    /// Reads up to the pixels of the next frame. False at the file's end.
    bool find_frame() {
        for (GifRecordType type = UNDEFINED_RECORD_TYPE; type != IMAGE_DESC_RECORD_TYPE;) {
            check(DGifGetRecordType(gif, &type));
            if (type == TERMINATE_RECORD_TYPE) return false;
            if (type == EXTENSION_RECORD_TYPE) read_extension();
        }
        check(DGifGetImageDesc(gif));
        GifFreeSavedImages(gif);  // a list that grows with every frame
        gif->ImageCount = 0;
        return true;
    }

    void skip_pixels() const {
        int code_size = 0;
        GifByteType* block = nullptr;
        for (check(DGifGetCode(gif, &code_size, &block)); block != nullptr;)
            check(DGifGetCodeNext(gif, &block));
    }

    GifFileType* gif = nullptr;
    int transparent = NO_TRANSPARENT_COLOR;

private:
    static int supply(GifFileType* from, GifByteType* data, int count) {
        auto& file = *static_cast<GifFile*>(from->UserData);
        file.is_cut_ = file.is_cut_ || !file.bytes_.read(std::as_writable_bytes(std::span(data, count)));
        return file.is_cut_ ? 0 : count;
    }

    [[noreturn]] void fail(int error) const {
        const char* cause = GifErrorString(error);
        throw CodecError(is_cut_ ? ends_early : cause != nullptr ? cause : "it is damaged");
    }

    void read_extension() {
        int code = 0;
        GifByteType* block = nullptr;
        check(DGifGetExtension(gif, &code, &block));
        GraphicsControlBlock control{};
        if (code == GRAPHICS_EXT_FUNC_CODE && block != nullptr &&
            DGifExtensionToGCB(block[0], block + 1, &control) == GIF_OK)
            transparent = control.TransparentColor;
        while (block != nullptr) check(DGifGetExtensionNext(gif, &block));
    }

    SourceCursor bytes_;
    bool is_cut_ = false;
};

class GifReader : public RowReader {
public:
    explicit GifReader(ByteSource& source) : file_(source) {
        if (!file_.find_frame()) throw CodecError("it has no frames");
        const GifImageDesc& frame = file_.gif->Image;
        palette_ = frame.ColorMap != nullptr ? frame.ColorMap : file_.gif->SColorMap;
        if (palette_ == nullptr) throw CodecError("it has no palette");
        const Size drawn = checked_size(frame.Width, frame.Height);
        const Size size = {std::max(file_.gif->SWidth, frame.Left + frame.Width),
                           std::max(file_.gif->SHeight, frame.Top + frame.Height)};
        // What the first frame leaves of the screen is transparent.
        const bool alpha = file_.transparent != NO_TRANSPARENT_COLOR || drawn != size;
        header.info = {size, alpha ? Layout::rgba : Layout::rgb, Depth::u8};
        header.why_not_streamed = decoded_whole;

        std::int64_t frames = 0;
        try {
            for (GifFile all(source); all.find_frame(); ++frames) all.skip_pixels();
        } catch (const CodecError& error) {
            damage_ = error.what();
        }
        if (frames > 1) header.notes.emplace_back("only its first frame is read");
    }

    void start() override {
        if (!damage_.empty()) throw CodecError(damage_);
        const GifImageDesc& frame = file_.gif->Image;
        indices_ = untouched_bytes(std::size_t{1} * frame.Width * frame.Height);
        const auto read_pass = [&](int first, int step) {
            for (int y = first; y < frame.Height; y += step)
                file_.check(DGifGetLine(file_.gif, indices_of(y), frame.Width));
        };
        if (!frame.Interlace) return read_pass(0, 1);
        read_pass(0, 8);
        for (const int step : {8, 4, 2}) read_pass(step / 2, step);
    }

    void read(std::span<std::byte> row) override {
        const GifImageDesc& frame = file_.gif->Image;
        const std::size_t channels = channel_count(header.info.layout());
        const int y = y_++ - frame.Top;
        std::ranges::fill(row, std::byte{0});
        if (y < 0 || y >= frame.Height) return;
        std::byte* pixel = &row[frame.Left * channels];
        for (const int index : std::span(indices_of(y), frame.Width)) {
            if (index < palette_->ColorCount) {
                const GifColorType& colour = palette_->Colors[index];
                std::ranges::copy(
                    std::initializer_list<std::byte>{std::byte{colour.Red}, std::byte{colour.Green},
                                                     std::byte{colour.Blue}},
                    pixel);
            } else if (index != file_.transparent) {
                throw CodecError("a pixel's colour is not in its palette");
            }
            if (channels == 4 && index != file_.transparent) pixel[3] = std::byte{255};
            pixel += channels;
        }
    }

private:
    GifPixelType* indices_of(std::size_t y) const {
        return reinterpret_cast<GifPixelType*>(&indices_[y * file_.gif->Image.Width]);
    }

    GifFile file_;
    const ColorMapObject* palette_ = nullptr;
    std::string damage_;  // in any frame
    std::unique_ptr<std::byte[]> indices_;
    int y_ = 0;
};

}  // namespace

Codec gif_codec() {
    return {
        .name = "GIF",
        .extensions = {".gif"},
        .recognises =
            [](std::string_view start) { return start.starts_with("GIF87a") || start.starts_with("GIF89a"); },
        .reader = make_reader<GifReader>,
    };
}

}  // namespace pixvet
