#include "jobs/output_file.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "image/names.hpp"
#include "jobs/in_place.hpp"
#include "support/files.hpp"

namespace pixvet {

OutputFile::OutputFile(std::string path, std::size_t index, const RunOptions& options, std::size_t pages,
                       const std::vector<std::string>& inputs)
    : path_(std::move(path)),
      index_(index),
      options_(options),
      pages_(codec_to_write(path_, options.write).holds_pages ? pages : 1) {
    if (std::ranges::none_of(inputs, [&](const std::string& input) { return replaces(path_, input); }))
        return;
    replaces_side_ = !replaces(path_, inputs.back());
    replaced_ = std::make_unique<FileReader>(path_, options.read);
    require_nothing_lost(*replaced_, path_, pages_, options.write);
}

void OutputFile::plan(std::size_t page, const PageInput& input, const ImageInfo& info) {
    page_ = page;
    input_ = &input;
    Metadata metadata = input.metadata()[index_];
    WriteOptions options = options_.write;
    if (replaced_ && page < replaced_->roles().size()) {
        replaced_->seek(page);
        metadata.annotations = replaced_->annotations();
        metadata.resolution = replaced_->header().metadata.resolution;
        if (options.compression == Compression::usual && !options.level)
            options.compression = replaced_->header().compression;
    }
    require_room(info.size);
    for (const std::string& note : encoding_.emplace(path_, input.restored(info), metadata, options).notes())
        if (std::ranges::count(notes_, note) == 0) notes_.push_back(note);
    // The depth of the main input changes only where the chain says so.
    if (replaces_side_) require_as_deep(replaced_->header().info, encoding_->spec.info, path_);
}

void OutputFile::plan_list(const std::string& name) {
    if (codec_to_write(path_, options_.write).name != "NumPy" || path_ == standard_stream || pages_ > 1)
        throw InputError(
            fmt::format("the length of '{}' varies, so only a .npy file holds it, for one page\n  help: "
                        "--format json and --format csv have it for each page",
                        name));
    list_name_ = name;
}

void OutputFile::require_room(Size size) const {
    const std::int64_t most = options_.read.max_loaded_pixels();
    if (const Codec& codec = codec_to_write(path_, options_.write);
        codec.is_encoded_whole && std::int64_t{size.width} * size.height > most)
        throw InputError(
            fmt::format("cannot write '{}': {} is encoded whole, and {} is over the limit of {} pixels in "
                        "memory\n  help: write TIFF or PNG, or raise --max-pixels",
                        path_, codec.name, to_string(size), most));
}

void OutputFile::begin() {
    if (page_ == 0) {
        make_folders_for(path_);
        writer_ = std::make_unique<ImageWriter>(path_, static_cast<int>(pages_));
    }
    writer_->begin(encoding_.value());
}

void OutputFile::write(std::span<const std::byte> rows) {
    writer_->write(input_->restored(rows, restored_));
}

void OutputFile::write(const ImageRows& image) {
    if (!input_->carries_indices()) return writer_->write(image);
    std::vector<std::byte> row(image.info.row_bytes());
    for (int y = 0; y < image.info.size.height; ++y) {
        image.copy_row(y, row);
        write(row);
    }
}

std::vector<std::string> OutputFile::finish() {
    if (!list_name_.empty()) {
        make_folders_for(path_);
        write_file(path_, list_);
    } else {
        writer_->finish();
    }
    return notes_;
}

}  // namespace pixvet
