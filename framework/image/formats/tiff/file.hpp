#pragma once

#include <tiffio.h>

#include <cstdint>
#include <optional>
#include <string>

#include "image/rows.hpp"

namespace pixvet {

/// Owns libtiff's state for one file, and turns its errors into CodecError.
class TiffFile {
public:
    /// At the first directory. Several may share a ByteSource, on one thread.
    explicit TiffFile(ByteSource& source);
    TiffFile(Sink& sink, bool is_big, bool is_big_endian);
    TiffFile(const TiffFile&) = delete;
    TiffFile& operator=(const TiffFile&) = delete;
    ~TiffFile();

    TIFF* get() const { return tiff_; }

    /// Reads the directory at that offset.
    void go_to(std::uint64_t directory);
    /// The same for one of EXIF's or GPS's. False if it is damaged.
    bool go_to_exif(std::uint64_t directory, bool is_gps);

    /// Whether libtiff has passed over any of the directory's fields as damaged.
    bool has_skipped_fields() const { return has_skipped_fields_; }

    /// `T` must be the type that libtiff gives the tag.
    template <class T>
    T field(std::uint32_t tag, T otherwise = {}) const {
        T value{};
        return TIFFGetFieldDefaulted(tiff_, tag, &value) == 1 ? value : otherwise;
    }

    template <class... Values>
    void set(std::uint32_t tag, Values... values) {
        run([&] { return TIFFSetField(tiff_, tag, values...) == 1; });
    }

    /// Throws if `call` gives false, and also if libtiff went on after damage to the pixels.
    template <class Call>
    void run(Call call) {
        cause_.clear();
        if (!call() || !cause_.empty() || is_cut_) fail();
    }

    /// Whether libtiff has asked for bytes past the end.
    bool is_cut() const { return is_cut_; }

private:
    void open(const char* mode);
    void undo_subsampling();
    [[noreturn]] void fail() const;

    static tmsize_t on_read(thandle_t handle, void* bytes, tmsize_t count);
    static tmsize_t on_write(thandle_t handle, void* bytes, tmsize_t count);
    static toff_t on_seek(thandle_t handle, toff_t offset, int whence);
    static toff_t on_size(thandle_t handle);
    static int on_error(TIFF* tiff, void* handle, const char* module, const char* format, va_list values);
    static int on_warning(TIFF* tiff, void* handle, const char* module, const char* format, va_list values);

    ByteSource* source_ = nullptr;
    Sink* sink_ = nullptr;
    std::uint64_t offset_ = 0;
    bool is_cut_ = false;
    bool has_skipped_fields_ = false;
    std::string cause_;
    TIFF* tiff_ = nullptr;
};

std::unique_ptr<RowReader> tiff_reader(ByteSource& source);

}  // namespace pixvet
