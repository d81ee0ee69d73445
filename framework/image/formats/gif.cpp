// Through giflib: stb leaves the pixels that a damaged file lacks blank, without a word.

#include <gif_lib.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "image/formats/all.hpp"
#include "image/formats/animation.hpp"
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
        control = {.TransparentColor = NO_TRANSPARENT_COLOR};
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
    GraphicsControlBlock control{};  ///< of the current frame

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
        if (code == GRAPHICS_EXT_FUNC_CODE && block != nullptr)
            DGifExtensionToGCB(block[0], block + 1, &control);
        while (block != nullptr) check(DGifGetExtensionNext(gif, &block));
    }

    SourceCursor bytes_;
    bool is_cut_ = false;
};

class GifAnimation : public Animation {
public:
    explicit GifAnimation(ByteSource& source) : file_(source) {
        try {
            for (GifFile all(source); frames.size() <= max_pictures && all.find_frame(); all.skip_pixels())
                frames.push_back(frame_of(all));
        } catch (const CodecError& error) {
            if (frames.empty()) throw;
            damage_ = error.what();
        }
        if (frames.empty()) throw CodecError("it has no frames");
        const AnimationFrame& first = frames[0];
        const Size drawn = checked_size(first.size.width, first.size.height);
        header.info = {{std::max(file_.gif->SWidth, first.left + drawn.width),
                        std::max(file_.gif->SHeight, first.top + drawn.height)},
                       Layout::rgb};
    }

    void draw(std::size_t index, Canvas& canvas) override {
        if (!damage_.empty()) throw CodecError(damage_);
        if (!file_.find_frame()) throw CodecError(ends_early);
        const Size size = frames[index].size;
        if (size.width == 0 || size.height == 0) return file_.skip_pixels();
        const std::size_t channels = frames[index].has_alpha ? 4 : 3;
        const Palette palette = current_palette();
        std::vector<GifPixelType> indices(size.width);
        std::vector<std::byte> row(channels * size.width + 1);  // each pixel is copied as four bytes
        const auto draw_pass = [&](int first, int step) {
            for (int y = first; y < size.height; y += step) {
                file_.check(DGifGetLine(file_.gif, indices.data(), size.width));
                std::byte* pixel = row.data();
                for (const GifPixelType colour : indices) {
                    if (!palette[colour]) throw CodecError("a pixel's colour is not in its palette");
                    std::memcpy(pixel, palette[colour]->data(), 4);
                    pixel += channels;
                }
                canvas.draw(y, row);
            }
        };
        if (!file_.gif->Image.Interlace) return draw_pass(0, 1);
        draw_pass(0, 8);
        for (const int step : {8, 4, 2}) draw_pass(step / 2, step);
    }

private:
    using Palette = std::array<std::optional<std::array<GifByteType, 4>>, 256>;

    static AnimationFrame frame_of(const GifFile& file) {
        const GifImageDesc& image = file.gif->Image;
        const int disposal = file.control.DisposalMode;
        return {.left = image.Left,
                .top = image.Top,
                .size = {image.Width, image.Height},
                .has_alpha = file.control.TransparentColor != NO_TRANSPARENT_COLOR,
                .blends = true,
                .disposal = disposal == DISPOSE_BACKGROUND ? Disposal::clear
                            : disposal == DISPOSE_PREVIOUS ? Disposal::restore
                                                           : Disposal::keep,
                .seconds = file.control.DelayTime / 100.0};
    }

    Palette current_palette() const {
        const GifFileType& gif = *file_.gif;
        const ColorMapObject* colours = gif.Image.ColorMap != nullptr ? gif.Image.ColorMap : gif.SColorMap;
        if (colours == nullptr) throw CodecError("it has no palette");
        Palette palette;
        for (int i = 0; i < colours->ColorCount; ++i)
            palette[i] = {colours->Colors[i].Red, colours->Colors[i].Green, colours->Colors[i].Blue, 255};
        if (const int clear = file_.control.TransparentColor; clear != NO_TRANSPARENT_COLOR) {
            if (!palette[clear]) palette[clear].emplace();
            palette[clear]->back() = 0;
        }
        return palette;
    }

    GifFile file_;
    std::string damage_;  // to the file's structure, which may hide any number of frames
};

}  // namespace

Codec gif_codec() {
    return {
        .name = "GIF",
        .extensions = {".gif"},
        .recognises =
            [](std::string_view start) { return start.starts_with("GIF87a") || start.starts_with("GIF89a"); },
        .reader = [](ByteSource& source) { return animation_reader(std::make_unique<GifAnimation>(source)); },
    };
}

}  // namespace pixvet
