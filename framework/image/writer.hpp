#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <pixvet/image.hpp>
#include <span>
#include <string>
#include <vector>

#include "image/file_options.hpp"
#include "image/image_rows.hpp"
#include "image/metadata.hpp"

// Threads may write different files at once. A path may be a pipe, or "-". An unusable path or format is an
// InputError, and a failure to write, such as a full disk, a SystemError. Both name the file.

namespace pixvet {

/// Writes a file from rows, which it converts to what the format stores. Nothing appears under the file's
/// name before finish(), and nothing is left if that is never called.
class ImageWriter {
public:
    ImageWriter(const std::filesystem::path& path, const ImageInfo& info, const Metadata& metadata = {},
                const WriteOptions& options = {});
    ImageWriter(ImageWriter&&) noexcept;
    ImageWriter& operator=(ImageWriter&&) noexcept;
    ~ImageWriter();

    /// Takes the next rows from the top: a whole number of them, with no padding.
    void write(std::span<const std::byte> rows);

    /// After the last row. Gives notes_on_saving().
    std::vector<std::string> finish();

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// Writes the file whole or not at all, and gives notes_on_saving().
std::vector<std::string> save_file(const std::filesystem::path& path, const ImageRows& image,
                                   const Metadata& metadata = {}, const WriteOptions& options = {});

/// The bytes that save_file() would write.
std::string encode_file(const std::filesystem::path& path, const ImageRows& image,
                        const Metadata& metadata = {}, const WriteOptions& options = {});

/// For the user, without the file's name: what the file would lose ("JPEG drops alpha"), and the options
/// that mean nothing to its format.
std::vector<std::string> notes_on_saving(const std::filesystem::path& path, const ImageInfo& info,
                                         const Metadata& metadata = {}, const WriteOptions& options = {});

/// The note on what the file would lose of the pixels alone.
std::optional<std::string> loss_on_saving(const std::filesystem::path& path, const ImageInfo& info);

/// Why an ImageWriter for that path would keep the whole image in memory: "WebP is encoded whole".
std::optional<std::string> why_not_streamed_to(const std::filesystem::path& path,
                                               const WriteOptions& options = {});

/// Throws InputError unless the extension, or `options`, names a format that is written.
void require_known_extension(const std::filesystem::path& path, const WriteOptions& options = {});

}  // namespace pixvet
