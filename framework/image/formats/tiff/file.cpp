#include "image/formats/tiff/file.hpp"

#include <array>
#include <cstdio>

#include "image/sink.hpp"
#include "image/source.hpp"

namespace pixvet {
namespace {

/// libtiff starts some messages with it.
constexpr std::string_view tiff_name = "TIFF";

std::string formatted(const char* format, va_list values) {
    std::array<char, 256> text{};
    std::vsnprintf(text.data(), text.size(), format, values);
    std::string_view message = text.data();
    if (message.starts_with(std::string(tiff_name) + ": ")) message.remove_prefix(tiff_name.size() + 2);
    return std::string(message.empty() ? "it is damaged" : message);
}

/// After these warnings, a decoder makes up pixels.
bool means_damage(std::string_view module, std::string_view message) {
    if (module == "JPEGLib" || module == "LibJpeg")
        return message.starts_with("Corrupt JPEG") || message.starts_with("Premature end");
    return module.starts_with("Fax3Decode") || module.starts_with("Fax4Decode") ||
           module == "PackBitsDecode" || message.starts_with("Improper JPEG strip");
}

}  // namespace

TiffFile::TiffFile(ByteSource& source) : source_(&source) {
    open("rmc");  // neither mapped nor with its strips chopped
    undo_subsampling();
}

void TiffFile::go_to(std::uint64_t directory) {
    cause_.clear();
    has_skipped_fields_ = false;
    if (TIFFSetSubDirectory(tiff_, directory) != 1) fail();
    undo_subsampling();
}

bool TiffFile::go_to_exif(std::uint64_t directory, bool is_gps) {
    has_skipped_fields_ = false;
    return (is_gps ? TIFFReadGPSDirectory : TIFFReadEXIFDirectory)(tiff_, directory) == 1;
}

/// Has libjpeg do it.
void TiffFile::undo_subsampling() {
    if (field<std::uint16_t>(TIFFTAG_COMPRESSION) == COMPRESSION_JPEG &&
        field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_CONTIG &&
        field<std::uint16_t>(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_YCBCR)
        TIFFSetField(tiff_, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
}

TiffFile::TiffFile(Sink& sink, bool is_big, bool is_big_endian) : sink_(&sink) {
    open((std::string(is_big ? "w8" : "w") + (is_big_endian ? "b" : "")).c_str());
}

TiffFile::~TiffFile() {
    TIFFClose(tiff_);
}

void TiffFile::open(const char* mode) {
    TIFFOpenOptions* options = TIFFOpenOptionsAlloc();
    if (options == nullptr) throw std::bad_alloc();
    TIFFOpenOptionsSetErrorHandlerExtR(options, on_error, this);
    TIFFOpenOptionsSetWarningHandlerExtR(options, on_warning, this);
    tiff_ = TIFFClientOpenExt(
        std::string(tiff_name).c_str(), mode, this, on_read, on_write, on_seek, [](thandle_t) { return 0; },
        on_size, nullptr, nullptr, options);
    TIFFOpenOptionsFree(options);
    if (tiff_ == nullptr) fail();
}

void TiffFile::fail() const {
    throw CodecError(is_cut_ ? ends_early : cause_.empty() ? "it is damaged" : cause_);
}

tmsize_t TiffFile::on_read(thandle_t handle, void* bytes, tmsize_t count) {
    auto& file = *static_cast<TiffFile*>(handle);
    if (count < 0) return 0;
    const std::span room(static_cast<std::byte*>(bytes), static_cast<std::size_t>(count));
    // libtiff reads back a page's directory to link the next one to it.
    const tmsize_t got = file.source_ != nullptr ? file.source_->read(file.offset_, room)
                                                 : file.sink_->read(file.offset_, room);
    file.offset_ += got;
    file.is_cut_ = file.is_cut_ || (got < count && file.source_ != nullptr);
    return got;
}

tmsize_t TiffFile::on_write(thandle_t handle, void* bytes, tmsize_t count) {
    auto& file = *static_cast<TiffFile*>(handle);
    if (file.sink_ == nullptr) return 0;
    file.sink_->seek(file.offset_);
    file.sink_->write(bytes, count);
    file.offset_ += count;
    return count;
}

toff_t TiffFile::on_seek(thandle_t handle, toff_t offset, int whence) {
    auto& file = *static_cast<TiffFile*>(handle);
    file.offset_ = offset + (whence == SEEK_CUR ? file.offset_ : whence == SEEK_END ? on_size(handle) : 0);
    return file.offset_;
}

toff_t TiffFile::on_size(thandle_t handle) {
    auto& file = *static_cast<TiffFile*>(handle);
    return file.source_ != nullptr ? file.source_->size() : file.sink_->size();
}

int TiffFile::on_error(TIFF* /*tiff*/, void* handle, const char* /*module*/, const char* format,
                       va_list values) {
    auto& file = *static_cast<TiffFile*>(handle);
    if (file.cause_.empty()) file.cause_ = formatted(format, values);
    file.has_skipped_fields_ = true;  // if it goes on
    return 1;
}

int TiffFile::on_warning(TIFF* /*tiff*/, void* handle, const char* module, const char* format,
                         va_list values) {
    auto& file = *static_cast<TiffFile*>(handle);
    const std::string_view words = format;
    if (words.ends_with("tag ignored") || words.starts_with("incorrect count for field \"%s\", expected"))
        file.has_skipped_fields_ = true;
    if (!file.cause_.empty() || module == nullptr) return 1;
    if (std::string message = formatted(format, values); means_damage(module, message))
        file.cause_ = std::move(message);
    return 1;
}

}  // namespace pixvet
