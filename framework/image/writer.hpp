#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "image/encoding.hpp"
#include "image/image_rows.hpp"
#include "image/sink.hpp"

// Threads may write different files at once. A path may be a pipe, or "-". An unusable path or format is an
// InputError, and a failure to write, such as a full disk, a SystemError. Both name the file.

namespace pixvet {

/// Writes a file from rows, which it converts to what the format stores. Nothing appears under the file's
/// name before finish(), and nothing is left if that is never called.
class ImageWriter {
public:
    /// `pages` is above 1 only for a format that holds pages.
    explicit ImageWriter(const std::filesystem::path& path, int pages = 1) : sink_(path), pages_(pages) {}
    /// In memory, for take().
    explicit ImageWriter(int pages = 1) : pages_(pages) {}
    ImageWriter(const ImageWriter&) = delete;
    ImageWriter& operator=(const ImageWriter&) = delete;

    /// Begins each page.
    void begin(Encoding encoding);

    /// Takes the next rows from the top: a whole number of them, with no padding.
    void write(std::span<const std::byte> rows);
    /// Takes the whole page.
    void write(const ImageRows& image);

    // One of these follows the last page.
    void finish();
    std::string take();

private:
    template <class Work>
    void naming(Work work);
    void end();

    Sink sink_;
    int pages_;
    int pages_begun_ = 0;
    std::optional<Encoding> encoding_;
    std::unique_ptr<RowWriter> rows_;  // from the first row on
    std::size_t rows_left_ = 0;
    std::vector<std::byte> converted_;
};

/// Writes the file whole or not at all, and gives Encoding::notes().
std::vector<std::string> save_file(const std::filesystem::path& path, const ImageRows& image,
                                   const Metadata& metadata = {}, const WriteOptions& options = {});

/// The bytes that save_file() would write.
std::string encode_file(const std::filesystem::path& path, const ImageRows& image,
                        const Metadata& metadata = {}, const WriteOptions& options = {});

}  // namespace pixvet
