#pragma once

#include "graph/meaning.hpp"

namespace pixvet {

/// The chain for that picture: code values among its parameters are scaled as the picture's samples are.
Chain with_codes_of(const StoredHeader& header, Chain chain);

/// A file's current picture as a chain's main input, and what the chain's outputs then stand for.
///
/// If the chain only moves pixels, and floats could not carry them, the chain gets the index of each pixel in
/// its place. The stored pixels are put back afterwards, with any number of bands and all their bits. If only
/// pointers to the stored type read it, and that is no picture's, the chain gets it as an array.
class PageInput {
public:
    struct Settings {
        bool may_carry_indices = true;
        bool may_round_doubles = true;
        bool keeps_annotations = false;
        bool stores_straight_alpha = false;  ///< in every output
    };

    /// `file` is null for a chain of sources, and else must outlive this. Throws InputError.
    PageInput(const Chain& chain, FileReader* file, const SideInputs& sides, Settings settings);

    const ImageInfo& info() const { return info_; }
    /// In the picture's colour space.
    const SideInputs& sides() const { return sides_; }
    /// For each of the chain's outputs.
    const std::vector<Metadata>& metadata() const { return metadata_; }
    /// Those about the pixels come once they have been read.
    std::vector<std::string> notes() const;

    /// If so, it cannot be read by rows.
    bool carries_indices() const { return !reader_ && file_ != nullptr && !info_.array; }

    // As ImageReader's.
    Image load();
    void read(std::span<std::byte> rows) { reader_.value().read(rows); }

    /// What an output of the chain stands for.
    RasterInfo restored(const ImageInfo& output) const;
    /// Likewise for its rows: themselves, or else in `room`.
    std::span<const std::byte> restored(std::span<const std::byte> rows, std::vector<std::byte>& room) const;
    /// Likewise for all of it.
    Raster restored(Image output) const;

private:
    FileReader* file_;
    std::optional<ImageReader> reader_;
    std::optional<Raster> stored_;
    ImageInfo info_;
    SideInputs sides_;
    std::vector<Metadata> metadata_;
};

/// A further input of a chain. The options' bands apply only if it has over four, and their range only if it
/// has no white. Throws InputError.
std::shared_ptr<const LoadedImage> load_side_input(const std::filesystem::path& path, ReadOptions options);

}  // namespace pixvet
