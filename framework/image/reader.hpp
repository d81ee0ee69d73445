#pragma once

#include <filesystem>
#include <optional>
#include <pixvet/image.hpp>
#include <span>
#include <string>
#include <vector>

#include "image/file_reader.hpp"

namespace pixvet {

/// What is known of an image before its pixels are decoded.
struct ImageHeader {
    std::string format;  ///< such as "PNG"
    ImageInfo info;
    Metadata metadata;
    /// For the user, without the file's name.
    std::vector<std::string> notes;
    /// Why its rows cannot be had without the whole image in memory: "it is interlaced".
    std::optional<std::string> why_not_streamed;
};

struct LoadedImage {
    Image image;
    Metadata metadata;
    std::vector<std::string> notes;
    std::size_t pages = 1;  ///< that its file has to choose from
    /// The error that an integer would have been, had its rounding not been allowed.
    std::string inexact_integer;
};

/// Makes an image for filters from a file's current picture. Samples that are no
/// Depth become floats of the same values, and premultiplied alpha is undone unless it is in floats. Its
/// errors are FileReader's.
class ImageReader {
public:
    /// What to do with a sample that no float holds exactly.
    enum class Rounding { allowed, only_of_floats, refused };

    /// The file must outlive it. A picture of over four bands is refused, unless the options choose some.
    explicit ImageReader(FileReader& file, const ReadOptions& options = {});

    const ImageHeader& header() const { return header_; }
    void set_rounding(Rounding rounding) { rounding_ = rounding; }
    const std::string& inexact_integer() const { return inexact_integer_; }

    // As FileReader's.
    Image load();
    void read(std::span<std::byte> rows);

private:
    void choose_bands();
    bool is_as_stored() const;
    void import_row(std::span<const std::byte> stored, std::span<std::byte> row);
    void look_for_rounding(std::span<const std::byte> samples);
    void finish_rows(std::span<std::byte> rows) const;

    FileReader& file_;
    ReadOptions options_;
    Rounding rounding_ = Rounding::only_of_floats;
    bool has_rounded_ = false;
    std::string inexact_integer_;
    ImageHeader header_;
    RasterInfo chosen_;  // the stored picture, less the bands that are left out
    std::optional<ColourConverter> converter_;
    std::vector<std::byte> chosen_row_;
};

/// The pictures that ReadOptions::page leaves of the file's pages. Fails if it has no such page.
std::vector<std::size_t> chosen_pages(const FileReader& file);

inline constexpr const char* only_its_preview = "only its preview is read";

/// The note for a file of which only the first page is used.
std::string only_the_first(std::size_t pages);

/// The first page, or the one that the options choose.
LoadedImage load_page(FileReader& file, const ReadOptions& options = {},
                      ImageReader::Rounding rounding = ImageReader::Rounding::only_of_floats);

inline LoadedImage load_file(const std::filesystem::path& path, const ReadOptions& options = {}) {
    FileReader file(path, options);
    return load_page(file, options);
}

}  // namespace pixvet
