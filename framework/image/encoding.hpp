#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "image/rows.hpp"

namespace pixvet {

/// Throws InputError unless the extension, or `options`, names a format that is written.
const Codec& codec_to_write(const std::filesystem::path& path, const WriteOptions& options = {});

/// False also for a format that is not written.
bool stores_straight_alpha(const std::filesystem::path& path, const WriteOptions& options = {});

/// How one picture goes into one file.
class Encoding {
public:
    /// Throws InputError as codec_to_write() does, and if the format would lose a file's exact integers or
    /// one of its bands of data.
    Encoding(const std::filesystem::path& path, const RasterInfo& info, const Metadata& metadata = {},
             const WriteOptions& options = {});

    /// For the user, without the file's name: what the file loses, such as "JPEG keeps only 8 bits", and the
    /// options that mean nothing to its format.
    std::vector<std::string> notes() const;

    /// Gives the row as the format stores it: itself, or else in `room`. Throws CodecError for an integer
    /// that may have been rounded.
    std::span<const std::byte> stored_row(std::span<const std::byte> row, std::vector<std::byte>& room) const;

    [[noreturn]] void fail(const std::string& why) const;

    const Codec* codec;
    RasterInfo given;
    FileSpec spec;
    /// What the format does to the picture and to its metadata, such as "keeps only 8 bits".
    std::vector<std::string> losses;

private:
    void choose_samples(const Metadata& metadata, const StoredForm& storage);
    void choose_metadata(const StoredForm& storage);
    void note_unused_options(const StoredForm& storage);

    std::string name_;
    std::vector<std::string> remarks_;
};

}  // namespace pixvet
