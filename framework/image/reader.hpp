#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <pixvet/image.hpp>
#include <span>
#include <string>
#include <vector>

#include "image/file_options.hpp"
#include "image/metadata.hpp"

// Threads may read different files at once. Whatever is wrong with a file is an InputError that names it.

namespace pixvet {

/// What a file tells before its pixels are decoded.
struct ImageHeader {
    std::string format;  ///< such as "PNG"
    ImageInfo info;      ///< of the upright image
    Metadata metadata;
    /// For the user, without the file's name: "only the first of its 3 pages is read".
    std::vector<std::string> notes;
    /// Why its rows cannot be had without the whole image in memory: "it is interlaced".
    std::optional<std::string> why_not_streamed;
};

struct LoadedImage {
    Image image;
    Metadata metadata;
    std::vector<std::string> notes;
};

/// An open image file, to be loaded whole or read by rows, once.
class ImageReader {
public:
    /// Reads the header, and makes no room for pixels. `path` may be a pipe, or "-".
    explicit ImageReader(const std::filesystem::path& path, const ReadOptions& options = {});
    /// From a file's bytes, which must outlive it. `name` is for messages.
    ImageReader(std::string_view bytes, const std::string& name, const ReadOptions& options);
    ImageReader(ImageReader&&) noexcept;
    ImageReader& operator=(ImageReader&&) noexcept;
    ~ImageReader();

    const ImageHeader& header() const;

    /// The whole image, within ReadOptions::max_loaded_pixels().
    LoadedImage load();

    /// Fills `rows`, a whole number of rows with no padding, with the next from the top. The call that takes
    /// the last row also checks the rest of the file. If the header has `why_not_streamed`, the first call
    /// does what load() does; otherwise memory does not grow with the image's height.
    void read(std::span<std::byte> rows);

private:
    struct State;
    std::unique_ptr<State> state_;
};

inline ImageHeader probe_image(const std::filesystem::path& path, const ReadOptions& options = {}) {
    return ImageReader(path, options).header();
}

inline LoadedImage load_file(const std::filesystem::path& path, const ReadOptions& options = {}) {
    return ImageReader(path, options).load();
}

}  // namespace pixvet
