#pragma once

#include <stb_image_write.h>

#include "image/rows.hpp"

namespace pixvet {

class StbReader : public RowReader {
public:
    explicit StbReader(ByteSource& source) : file(source) { header.why_not_streamed = decoded_whole; }

    void read(std::span<std::byte> row) override;

protected:
    /// For start(). stb reads zeros past the end of a file, so the caller must have checked that every pixel
    /// is there.
    void decode(std::string_view bytes);

    ByteSource& file;

private:
    std::unique_ptr<void, void (*)(void*)> pixels_{nullptr, nullptr};
    std::size_t y_ = 0;
};

/// What stb finds in a file's first bytes, with a size that is yet to be checked.
std::optional<ImageInfo> stb_info(std::string_view start);

/// For RowReader::unwritable(): adds a phrase if `rest`, which follows the pixels, is more than padding.
void add_trailing_data(std::string_view rest, std::vector<std::string>& parts);

/// Calls one of the stbi_write_*_to_func functions, and may change the image to suit it.
using StbEncoder = int (*)(stbi_write_func* output, void* context, Image& image);

/// Gathers the rows, since stb encodes only whole images.
class StbWriter : public RowWriter {
public:
    StbWriter(Sink& sink, const ImageInfo& info, StbEncoder encoder);

    void write(std::span<const std::byte> row) override;
    void finish() override;

private:
    Sink& sink_;
    Image image_;
    StbEncoder encoder_;
    int y_ = 0;
};

}  // namespace pixvet
