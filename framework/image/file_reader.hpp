#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "image/rows.hpp"
#include "image/source.hpp"

// Threads may read different files at once. Whatever is wrong with a file is an InputError that names it.

namespace pixvet {

/// An open image file. It gives each of its pictures in turn, once, upright and with the samples that it
/// stores.
class FileReader {
public:
    /// Reads the first header, and makes no room for pixels. `path` may be a pipe, or "-".
    explicit FileReader(const std::filesystem::path& path, ReadOptions options = {});
    /// From a file's bytes, which must outlive it. `name` is for messages.
    FileReader(std::string_view bytes, const std::string& name, ReadOptions options);
    FileReader(const FileReader&) = delete;
    FileReader& operator=(const FileReader&) = delete;

    const ReadOptions& options() const { return options_; }
    const Codec& codec() const { return *codec_; }
    const std::vector<Role>& roles() const { return roles_; }
    /// The indices of those pictures.
    std::vector<std::size_t> pictures(Role role) const;

    std::size_t picture() const { return picture_; }
    /// Goes to the start of that picture, and reads its header.
    void seek(std::size_t picture);

    /// Of the current picture. Its size and resolution are those of the upright one.
    const StoredHeader& header() const { return header_; }

    /// Whether it is within ReadOptions::max_loaded_pixels().
    bool is_loadable() const { return counted_pixels() <= options_.max_loaded_pixels(); }

    // As RowReader's.
    void search_for_pictures();
    void leave_unconverted();
    bool shrink(int factor);
    Annotations annotations();
    std::vector<std::string> unwritable();

    /// The whole picture, within ReadOptions::max_loaded_pixels(). `room` is called once, if it seems to be
    /// there, for the memory to fill.
    void load(const std::function<std::span<std::byte>()>& room);
    Raster load();

    /// Fills `rows`, a whole number of rows with no padding, with the next from the top. If the header has
    /// `why_not_streamed`, the first call does what load() does; otherwise memory does not grow with the
    /// height.
    void read(std::span<std::byte> rows);

    /// Names the file, and the picture unless it is the first.
    std::string message(const std::string& why) const;
    /// Throws an InputError with that.
    [[noreturn]] void fail(const std::string& why) const;

    /// Does `work`, and has a codec's error fail().
    template <class Work>
    auto naming(Work work) const {
        try {
            return work();
        } catch (const CodecError& error) {
            fail(error.what());
        } catch (const std::bad_alloc&) {
            fail_for_memory();
        }
    }

private:
    void open();
    void reopen(std::size_t picture);
    void advance_to(std::size_t picture);
    void take_header();
    std::int64_t counted_pixels() const;
    void require_within(std::int64_t most, const std::string& remark) const;
    void require_loadable() const;
    [[noreturn]] void fail_for_memory() const;

    std::string name_;
    ReadOptions options_;
    ByteSource source_;
    const Codec* codec_ = nullptr;
    std::unique_ptr<RowReader> rows_;
    std::vector<Role> roles_;
    std::size_t picture_ = 0;
    StoredHeader header_;
    bool is_searched_ = false;
    bool is_altered_ = false;  // by leave_unconverted() or shrink()
    std::size_t bytes_read_ = 0;
    std::optional<Raster> whole_;  // for read(), if the picture cannot be streamed
};

/// Whether the file begins as a format that pixvet knows does. One that cannot be opened may, so it counts.
bool looks_like_image(const std::filesystem::path& path);

}  // namespace pixvet
